// Half the Poisson deviance. The score is the logarithm of the predicted mean.
#include "../criteria/poisson.hpp"

#include "objective.hpp"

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
    return {portable_log(std::max(target_mean(rows, weights), std::numeric_limits<double>::min()))};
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

  // Newton's method overshoots on an exponential: for a mean that is 1,000 times too low, it
  // would add 999 to the logarithm. So a step above 1 grows only logarithmically.
  double shrink(double value, double learning_rate) const override {
    return (value > 1 ? 1 + portable_log(value) : value) * learning_rate;
  }

  double typical_hessian(const ScoredRows& rows) const override {
    return scaled(rows.predictions[0]);
  }

  // The variance of y over its mean, which is 1 for Poisson counts and follows the scale of y.
  double penalty_unit(const ScoredRows& rows, const Weights& weights) const override {
    const double mean = scaled(rows.predictions[0]);
    double squares = 0, total = 0;
    for (const u32 row : weighted_rows(weights, rows.count)) {
      const double deviation = scaled(rows.values[row]) - mean;
      squares += weights[row] * deviation * deviation, total += weights[row];
    }
    return mean > 0 ? squares / total / mean : 0;
  }
};

}  // namespace

std::unique_ptr<Objective> make_poisson_objective(Parameters&, const Target& target) {
  return std::make_unique<PoissonObjective>(target);
}

}  // namespace vectorforge
