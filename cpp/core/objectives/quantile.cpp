// The pinball loss. A tree is grown on the residuals' signs, and its leaves are their quantiles.
#include "../criteria/quantile.hpp"

#include "residual_objective.hpp"

namespace vectorforge {

namespace {

class QuantileObjective : public ResidualObjective<QuantileObjective> {
 public:
  QuantileObjective(const Target& target, double quantile)
      : ResidualObjective(target, 1), quantile_(quantile), by_sign_{1 - quantile, 0, -quantile} {}

  double loss(double residual) const { return pinball_loss(residual, quantile_); }

  GradientPair derivatives(double residual) const {
    return {by_sign_[(residual > 0) + (residual >= 0)], 1};
  }

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                         Worker& worker) const override {
    return {scaled(target_quantile(rows, weights, quantile_, worker))};
  }

  bool refits_leaves() const override { return true; }
  double refit_leaf(WeightedValues& residuals, Worker& worker) const override {
    return weighted_quantile(residuals, quantile_, worker);
  }

 private:
  const double quantile_;
  const double by_sign_[3];  // the gradient at a negative, a zero and a positive residual
};

}  // namespace

std::unique_ptr<Objective> make_quantile_objective(Parameters& parameters, const Target& target) {
  return std::make_unique<QuantileObjective>(target, read_quantile(parameters));
}

}  // namespace vectorforge
