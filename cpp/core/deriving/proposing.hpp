// The proposals that are worth screening, given which columns matter.
#pragma once

#include "proposal.hpp"

namespace vectorforge {

struct Importance {
  Numbers gains;  // of each column in a quick booster, or 0 if no feature may read it
  double luck;    // the most that a column which does not matter is likely to gain
};

std::vector<Proposal> propose_features(const Study& study, const Importance& importance);

}  // namespace vectorforge
