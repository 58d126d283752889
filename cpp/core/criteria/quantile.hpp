// What the quantile criterion shares with absolute error, and with boosting.
#pragma once

#include "regression.hpp"

namespace vectorforge {

inline double pinball_loss(double residual, double quantile) {
  return residual * (residual > 0 ? quantile : quantile - 1);
}

// The parameter `quantile`, which is the median if it is left out.
inline double read_quantile(Parameters& parameters) {
  return parameters.number_or("quantile", 0.5);
}

// A splitter for 2^gain_exponent times the pinball loss of the criterion's quantile.
std::unique_ptr<Splitter> make_pinball_splitter(int gain_exponent);

// A criterion whose nodes predict a quantile of their targets.
class QuantileCriterion : public RegressionCriterion {
 public:
  using RegressionCriterion::RegressionCriterion;

  bool stores_split_values() const final { return true; }
  double split_value(const BuildContext& context, const IndexView& view,
                     LeafScratch& scratch) const final;
};

}  // namespace vectorforge
