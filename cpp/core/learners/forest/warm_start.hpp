// Adding trees to a forest that was fitted before.
#pragma once

#include "../learner.hpp"
#include "fingerprint.hpp"

namespace vectorforge {

// Checks that the earlier forest can be extended to `ntrees` trees, and returns its trees. If the
// new trees will have other rows or other draws, this empties the result "fingerprint".
std::vector<FlatTree> warm_start_trees(const Model& earlier, FitContext& fit, size_t ntrees);

}  // namespace vectorforge
