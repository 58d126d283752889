// Fitting a direction: the ridge regression of y on some numbers, which trees can only approach in
// steps.
#pragma once

#include "proposal.hpp"

namespace vectorforge {

class DirectionFitter {
 public:
  DirectionFitter(const Proposal& proposal, const Study& study);

  void fit(const std::vector<u32>& rows);
  double at(size_t row) const;
  // It has only the sources with a slope, and so may have none.
  DerivedFeature feature() const;

 private:
  struct Axis {
    double low, high, centre, spread;
  };

  const DerivedFeature& outline_;
  const Numbers &weights_, &residuals_;
  std::vector<Axis> axes_;
  Numbers cells_;   // row by row, within their limits and standardised
  Numbers slopes_;  // on those cells
};

}  // namespace vectorforge
