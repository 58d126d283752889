// Half the Tweedie deviance, for a y whose variance grows as its mean to a power p above 1. A power
// below 2 allows exact zeros, and 2 is the Gamma deviance. The score is the logarithm of the mean.
#include "log_link.hpp"
#include "registry.hpp"

namespace vectorforge {

namespace {

// The loss has the unit of y^(2 - p). This is that power of the unit of the scaled y, rounded down.
int loss_exponent(const Target& target, double power) {
  return static_cast<int>(std::floor((2 - power) * target.scale_exponent()));
}

class TweedieObjective : public Objective {
 public:
  TweedieObjective(const Target& target, double power)
      : Objective(target, Link::log, 1,
                  {0, loss_exponent(target, power), loss_exponent(target, power)}),
        power_(power),
        log_unit_((target.scale_exponent() - exponents().loss) * portable_log(2)) {
    check_validation(target);
    if (target.highest <= 0) throw InputError(name() + " needs some y above 0, but all are 0");
  }

  void check_validation(const Target& target) const override {
    if (is_gamma() && target.lowest <= 0) target.reject_lowest(name(), "above 0");
    if (target.lowest < 0) target.reject_lowest(name(), "not negative");
  }

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights, Worker&) const override {
    return {initial_log_mean(*this, rows, weights, power_)};
  }

  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const override {
    const Numbers factors = mean_factors(rows, range);
    for (size_t row = range.begin; row < range.end; ++row) {
      const double factor = factors[row - range.begin];
      const double mean = scaled(rows.predictions[row]) * factor;
      const double y = scaled(rows.values[row]) * factor;
      *out++ = {mean - y, (2 - power_) * mean + (power_ - 1) * y};
    }
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const override {
    const Numbers factors = mean_factors(rows, range);
    // The logarithm of y over its mean, and then for p below 2, that ratio to the power 2 - p.
    Numbers terms = log_ratios(rows, range);
    if (is_gamma()) {
      return sum_weighted(weights, range, [&](size_t row) {
        const size_t i = row - range.begin;
        const double ratio = rows.values[row] / rows.predictions[row];
        return scaled(rows.predictions[row]) * factors[i] * std::max(0.0, ratio - 1 - terms[i]);
      });
    }
    for (double& term : terms) term *= 2 - power_;
    choose_kernels().exponentiate({terms.data(), terms.size()});
    const double first = 1 / (power_ - 1), second = 1 / (2 - power_);
    // A y of 0 comes at random, so a mask clears its term faster than a branch would.
    for (size_t i = 0; i < terms.size(); ++i)
      terms[i] =
          bit_cast<double>(bit_cast<u64>(terms[i]) & (0 - u64{rows.values[range.begin + i] > 0}));
    return sum_weighted(weights, range, [&](size_t row) {
      const size_t i = row - range.begin;
      const double ratio = rows.values[row] / rows.predictions[row];
      return scaled(rows.predictions[row]) * factors[i] *
             std::max(0.0, (ratio - terms[i]) * first + (1 - terms[i]) * second);
    });
  }

  // Near a power of 2, a step down overshoots as one up does near 1.
  double shrink(double value, double learning_rate) const override {
    return std::copysign(damped_step(std::fabs(value)), value) * learning_rate;
  }

  double typical_hessian(const ScoredRows& rows, const Weights& weights) const override {
    return initial_mean(*this, rows, weights) * typical_factor(rows, weights);
  }

  // The dispersion: the variance of y over its mean to the power p.
  double penalty_unit(const ScoredRows& rows, const Weights& weights) const override {
    return variance_to_mean(*this, rows, weights) * typical_factor(rows, weights);
  }

 private:
  bool is_gamma() const { return power_ == 2; }
  std::string name() const { return is_gamma() ? "the Gamma loss" : "the Tweedie loss"; }

  // Each row's mean to the power 1 - p, in the unit that makes a scaled y times it a gradient.
  Numbers mean_factors(const ScoredRows& rows, RowRange range) const {
    Numbers factors(rows.scores.data() + range.begin, rows.scores.data() + range.end);
    for (double& factor : factors) factor = (1 - power_) * factor + log_unit_;
    choose_kernels().exponentiate({factors.data(), factors.size()});
    return factors;
  }
  double typical_factor(const ScoredRows& rows, const Weights& weights) const {
    const double score = portable_log(initial_mean(*this, rows, weights)) - portable_log(scaled(1));
    double factor = (1 - power_) * score + log_unit_;
    choose_kernels().exponentiate({&factor, 1});
    return factor;
  }

  const double power_, log_unit_;
};

}  // namespace

std::unique_ptr<Objective> make_gamma_objective(Parameters&, const Target& target) {
  return std::make_unique<TweedieObjective>(target, 2);
}

std::unique_ptr<Objective> make_tweedie_objective(Parameters& parameters, const Target& target) {
  const double power = parameters.number("tweedie_power");
  if (power == 1) return make_objective("poisson", target);
  return std::make_unique<TweedieObjective>(target, power);
}

}  // namespace vectorforge
