// The Huber loss: half the squared error for residuals up to delta, and linear beyond, which bounds
// an outlier's gradient. As in Friedman (2001) and scikit-learn, delta follows the fit: in
// each round it is the 0.9 quantile of the absolute training residuals.
#include "residual_objective.hpp"

namespace vectorforge {

namespace {

class HuberObjective : public ResidualObjective<HuberObjective> {
 public:
  HuberObjective(const Target& target, double delta_quantile)
      : ResidualObjective(target, /*degree=*/2), delta_quantile_(delta_quantile) {}

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                         Worker& worker) const override {
    return {scaled(target_quantile(rows, weights, 0.5, worker))};
  }

  void update(const ScoredRows& rows, const Weights& weights, Worker& worker) override {
    const std::vector<u32> kept = weighted_rows(weights, rows.count);
    weigh_values({kept.data(), kept.size()}, weights, sizes_,
                 [&](u32 row) { return std::fabs(residual(rows, row)); });
    delta_ = weighted_quantile(sizes_, delta_quantile_, worker);
    // With nine rows in ten fitted exactly, a delta of 0 would make every gradient 0. The least
    // positive residual makes the loss an absolute error instead.
    if (delta_ == 0) delta_ = least_positive_size();
    if (!first_delta_) first_delta_ = delta_;
  }

  // Losses are reported at the first round's delta. With each round's delta, the loss would
  // shrink as delta does, even while the validation rows get worse, and the fit would never stop
  // early.
  double loss(double residual) const {
    const double size = std::fabs(residual), quadratic = std::min(size, *first_delta_);
    return quadratic * (size - quadratic / 2);
  }

  GradientPair derivatives(double residual) const { return {-clipped(residual), 1}; }

  // One step of the Huber M-estimate, from the median.
  bool refits_leaves() const override { return true; }
  double refit_leaf(WeightedValues& residuals, size_t, Worker& worker) const override {
    const double median = weighted_quantile(residuals, 0.5, worker);
    WideMean mean(delta_);
    for (const auto& [value, weight] : residuals) mean.add(clipped(value - median), weight);
    return median + mean.result();
  }

 private:
  double clipped(double value) const { return std::clamp(value, -delta_, delta_); }

  // Zero if every residual is.
  double least_positive_size() const {
    double least = 0;
    for (const auto& [size, weight] : sizes_) {
      if (size > 0 && (least == 0 || size < least)) least = size;
    }
    return least;
  }

  const double delta_quantile_;
  double delta_ = 0;
  std::optional<double> first_delta_;
  WeightedValues sizes_;  // the absolute residuals, kept between rounds to reuse their memory
};

}  // namespace

std::unique_ptr<Objective> make_huber_objective(Parameters& parameters, const Target& target) {
  const double quantile =
      parameters.has("huber_quantile") ? parameters.number("huber_quantile") : 0.9;
  return std::make_unique<HuberObjective>(target, quantile);
}

}  // namespace vectorforge
