// The pinball loss, with a score for each quantile. A tree is grown on the residuals' signs, and
// its leaves are their quantiles.
#include "../criteria/quantile.hpp"

#include "objective.hpp"

#include <set>

namespace vectorforge {

namespace {

constexpr size_t kMostQuantiles = 1000;

class QuantileObjective : public Objective {
 public:
  QuantileObjective(const Target& target, Numbers quantiles)
      : Objective(target, Link::identity, quantiles.size(),
                  {target.scale_exponent(), target.scale_exponent(), 0}),
        quantiles_(std::move(quantiles)) {}

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                         Worker& worker) const override {
    Numbers scores;
    for (const double quantile : quantiles_)
      scores.push_back(scaled(target_quantile(rows, weights, quantile, worker)));
    return scores;
  }

  void gradients(const ScoredRows& rows, size_t output, RowRange range,
                 GradientPair* out) const override {
    // The gradient at a negative, a zero and a positive residual.
    const double by_sign[] = {1 - quantiles_[output], 0, -quantiles_[output]};
    for (size_t row = range.begin; row < range.end; ++row) {
      const double error = residual(rows, row, output);
      *out++ = {by_sign[(error > 0) + (error >= 0)], 1};
    }
  }

  // The mean over the quantiles.
  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const override {
    double sum = 0;
    for (size_t k = 0; k < outputs(); ++k) {
      for (size_t row = range.begin; row < range.end; ++row) {
        if (weights[row] > 0)
          sum += weights[row] * pinball_loss(residual(rows, row, k), quantiles_[k]);
      }
    }
    return sum / static_cast<double>(outputs());
  }

  bool refits_leaves() const override { return true; }
  double refit_leaf(WeightedValues& residuals, size_t output, Worker& worker) const override {
    return weighted_quantile(residuals, quantiles_[output], worker);
  }

  // A leaf should have a row or two beyond its most extreme quantile.
  size_t least_leaf_rows() const override {
    double tail = 0.3;
    for (const double quantile : quantiles_) tail = std::min({tail, quantile, 1 - quantile});
    return static_cast<size_t>(std::round(1.5 / std::max(tail, 1e-6)));
  }

  Numbers quantiles() const override { return quantiles_; }

 private:
  const Numbers quantiles_;
};

}  // namespace

std::unique_ptr<Objective> make_quantile_objective(Parameters& parameters, const Target& target) {
  Numbers quantiles = parameters.has("quantile") ? parameters.numbers("quantile")
                                                 : Numbers{read_quantile(parameters)};
  if (quantiles.size() > kMostQuantiles)
    parameters.reject("quantile", "at most " + std::to_string(kMostQuantiles) + " numbers");
  if (std::set<double>(quantiles.begin(), quantiles.end()).size() < quantiles.size())
    parameters.reject("quantile", "different numbers, with none repeated");
  return std::make_unique<QuantileObjective>(target, std::move(quantiles));
}

}  // namespace vectorforge
