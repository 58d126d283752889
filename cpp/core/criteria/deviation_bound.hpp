// The score bound that lets the histogram search skip a bucket, for squared error and Gini.
#pragma once

#include "../support/basics.hpp"

namespace vectorforge {

// An upper bound on scores of the form (W C)^2 / (left weight * right weight), where W is the
// node's weight and C is the left side's summed deviation from the node's mean.
class DeviationBound {
 public:
  DeviationBound() = default;
  // `reach` is the largest distance of a target from the node's mean.
  DeviationBound(double weight, double reach)
      : weight_(weight), per_reach_((1 - 1e-9) / reach), rounding_(1e-12 * weight * reach) {}

  // Bounds the score of the cuts whose left weight is from `before` to `after`, and whose |C| is at
  // most `deviation`. Returns minus infinity for a bound below `score_to_beat`, which saves a
  // division.
  double score_bound(double deviation, double before, double after, double score_to_beat) const {
    const double most = deviation + rounding_;
    // The score is highest where one side is lightest, but a side cannot deviate more than its
    // weight times the reach.
    const double edge = std::min(before, weight_ * (1 - 1e-15) - after);
    const double light = std::min(std::max(most * per_reach_, edge), weight_ / 2);
    const double numerator = most * weight_ * most * weight_ * (1 + 1e-9);
    const double denominator = light * (weight_ - light);
    return numerator < score_to_beat * denominator ? -kInfinity : numerator / denominator;
  }

 private:
  double weight_ = 0, per_reach_ = 0, rounding_ = 0;
};

}  // namespace vectorforge
