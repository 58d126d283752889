// Absolute error. A tree is grown on the residuals' signs, and its leaves are their medians.
#include "residual_objective.hpp"

namespace vectorforge {

namespace {

class AbsoluteErrorObjective : public ResidualObjective<AbsoluteErrorObjective> {
 public:
  explicit AbsoluteErrorObjective(const Target& target) : ResidualObjective(target, 1) {}

  double loss(double residual) const { return std::fabs(residual); }

  // The gradient is halved, so that the trees are those of the quantile loss at 0.5.
  GradientPair derivatives(double residual) const {
    return {0.5 * ((residual < 0) - (residual > 0)), 1};
  }

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                         Worker& worker) const override {
    return {scaled(target_quantile(rows, weights, 0.5, worker))};
  }

  bool refits_leaves() const override { return true; }
  double refit_leaf(WeightedValues& residuals, size_t, Worker& worker) const override {
    return weighted_quantile(residuals, 0.5, worker);
  }
};

}  // namespace

std::unique_ptr<Objective> make_absolute_error_objective(Parameters&, const Target& target) {
  return std::make_unique<AbsoluteErrorObjective>(target);
}

}  // namespace vectorforge
