// Squared error.
#include "residual_objective.hpp"

namespace vectorforge {

namespace {

class SquaredErrorObjective : public ResidualObjective<SquaredErrorObjective> {
 public:
  explicit SquaredErrorObjective(const Target& target) : ResidualObjective(target, 2) {}

  double loss(double residual) const { return residual * residual; }

  // Those of half the loss, so that a row's hessian is 1 and `l2_regularization` counts in rows.
  GradientPair derivatives(double residual) const { return {-residual, 1}; }

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights, Worker&) const override {
    return {scaled(target_mean(rows, weights))};
  }
};

}  // namespace

std::unique_ptr<Objective> make_squared_error_objective(Parameters&, const Target& target) {
  return std::make_unique<SquaredErrorObjective>(target);
}

}  // namespace vectorforge
