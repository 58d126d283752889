// Half the Poisson deviance. The score is the logarithm of the predicted mean.
#include "../criteria/poisson.hpp"

#include "log_link.hpp"

namespace vectorforge {

namespace {

class PoissonObjective : public Objective {
 public:
  explicit PoissonObjective(const Target& target)
      : Objective(target, Link::log, 1, {0, target.scale_exponent(), target.scale_exponent()}) {
    check_training_counts(target);
  }

  void check_validation(const Target& target) const override { check_counts(target); }

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights, Worker&) const override {
    return {initial_log_mean(*this, rows, weights, 1)};
  }

  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const override {
    for (size_t row = range.begin; row < range.end; ++row) {
      const double mean = scaled(rows.predictions[row]);
      *out++ = {mean - scaled(rows.values[row]), mean};
    }
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const override {
    double sum = 0;
    for (size_t row = range.begin; row < range.end; ++row) {
      if (weights[row] == 0) continue;
      sum += weights[row] *
             half_poisson_deviance(scaled(rows.values[row]), scaled(rows.predictions[row]));
    }
    return sum;
  }

  double shrink(double value, double learning_rate) const override {
    return damped_step(value) * learning_rate;
  }

  double typical_hessian(const ScoredRows& rows, const Weights& weights) const override {
    return initial_mean(*this, rows, weights);
  }

  // This is 1 for Poisson counts, and follows the scale of y.
  double penalty_unit(const ScoredRows& rows, const Weights& weights) const override {
    return variance_to_mean(*this, rows, weights);
  }
};

}  // namespace

std::unique_ptr<Objective> make_poisson_objective(Parameters&, const Target& target) {
  return std::make_unique<PoissonObjective>(target);
}

}  // namespace vectorforge
