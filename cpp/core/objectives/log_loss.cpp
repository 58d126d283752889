// The log loss. Two classes have one score, the log-odds of the second. More have a score each.
#include "objective.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Keeps the logarithm finite for a class that is absent or certain.
constexpr double kLeastProbability = 1e-15;
// A leaf that adds no more than this to the log-odds is never cut short.
constexpr double kSafeLogOddsStep = 3;

class LogLossObjective : public Objective {
 public:
  LogLossObjective(const Target& target, size_t classes)
      : Objective(target, classes == 2 ? Link::logit : Link::softmax, classes == 2 ? 1 : classes,
                  {}),
        classes_(classes) {}

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights, Worker&) const override {
    const std::vector<u32> kept = weighted_rows(weights, rows.count);
    const NodeWeights whole(weights, {kept.data(), kept.size()}, *rows.shard);
    std::vector<i64> totals(classes_);
    for (const u32 row : kept) totals[rows.class_of[row]] += whole[row];
    totals = rows.shard->all_sum(std::move(totals));
    const double all = static_cast<double>(std::accumulate(totals.begin(), totals.end(), i64{0}));
    Numbers scores;
    for (const i64 total : totals) {
      scores.push_back(portable_log(std::max(static_cast<double>(total) / all, kLeastProbability)));
    }
    if (!is_binary()) return scores;
    const double log_odds = scores[1] - scores[0];
    return {rows.offsets.empty() ? log_odds : intercept(rows, weights, log_odds)};
  }

  void gradients(const ScoredRows& rows, size_t output, RowRange range,
                 GradientPair* out) const override {
    // All K classes step at once, so each takes (K - 1) / K of its Newton step (Friedman 2001).
    const double count = static_cast<double>(classes_);
    const double damping = classes_ > 2 ? count / (count - 1) : 1;
    const u32 label = is_binary() ? 1 : static_cast<u32>(output);
    const double* probabilities = &rows.predictions[output * rows.count];
    const u32* class_of = rows.class_of;
    for (size_t row = range.begin; row < range.end; ++row) {
      // This is 1 for a row of that class. A comparison would become a branch, which would be
      // random.
      const auto indicator = static_cast<i32>(((class_of[row] ^ label) - 1) >> 31);
      const double p = probabilities[row];
      *out++ = {p - indicator, damping * p * (1 - p)};
    }
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const override {
    double chances[kChunkRows];
    const size_t count = range.end - range.begin;
    const u32* class_of = rows.class_of + range.begin;
    const double* predictions = &rows.predictions[range.begin];
    for (size_t i = 0; is_binary() && i < count; ++i)
      chances[i] =
          std::fabs(static_cast<double>(1 - static_cast<i32>(class_of[i])) - predictions[i]);
    for (size_t i = 0; !is_binary() && i < count; ++i)
      chances[i] = predictions[class_of[i] * rows.count + i];
    for (size_t i = 0; i < count; ++i) chances[i] = std::max(chances[i], kLeastProbability);

    choose_kernels().take_logarithms({chances, count});
    return 0 - sum_weighted_terms(weights, range, chances);
  }

  // Newton's method overshoots for a rare class: it steps by v where the odds are 1 + v times too
  // low. So a long step is limited to log(1 + v).
  double shrink(double value, double learning_rate) const override {
    const double step = value * learning_rate;
    if (std::fabs(step) <= kSafeLogOddsStep) return step;
    const double longest = std::max(kSafeLogOddsStep, portable_log(1 + std::fabs(value)));
    return std::clamp(step, -longest, longest);
  }

  double typical_hessian(const ScoredRows&, const Weights&) const override { return 1; }

 private:
  bool is_binary() const { return classes_ == 2; }

  // The constant with which the offsets give the second class its share of the weight. It lies
  // within the offsets' range of the log-odds of that share, and is found by bisection.
  static double intercept(const ScoredRows& rows, const Weights& weights, double log_odds) {
    const std::vector<u32> kept = weighted_rows(weights, rows.count);
    const auto [least, most] =
        value_range(rows.offsets.data(), {kept.data(), kept.size()}, *rows.shard);
    double low = log_odds - most, high = log_odds - least;
    Numbers probabilities(rows.count);
    while (high - low > 1e-11) {
      const double middle = midpoint(low, high);
      for (size_t row = 0; row < rows.count; ++row) probabilities[row] = middle + rows.offsets[row];
      apply_link(Link::logit, probabilities.data(), rows.count, 1, 0, choose_kernels());
      const double excess = sum_over_rows(rows, weights, [&](size_t row) {
        return weights[row] * (probabilities[row] - rows.class_of[row]);
      });
      (excess > 0 ? high : low) = middle;
    }
    return midpoint(low, high);
  }

  const size_t classes_;
};

}  // namespace

std::unique_ptr<Objective> make_log_loss_objective(Parameters&, const Target& target) {
  return std::make_unique<LogLossObjective>(target, target.classes.size());
}

}  // namespace vectorforge
