// Fitting the number that a count, an effect or a centred feature has for each label.
#pragma once

#include "proposal.hpp"

namespace vectorforge {

class LookupFitter {
 public:
  LookupFitter(const Proposal& proposal, const Study& study);

  void fit(const std::vector<u32>& rows);
  double at(size_t row) const;
  DerivedFeature feature() const;

 private:
  const DerivedFeature& outline_;
  const Numbers& weights_;
  Numbers values_;                         // what is averaged, for each row
  std::vector<DerivedFeature::Key> keys_;  // the different ones, ascending
  std::vector<u32> key_of_;                // for each row
  Numbers numbers_;                        // for each key
  double otherwise_ = 0;
};

}  // namespace vectorforge
