#include "objective.hpp"

#include "../tree/leaf.hpp"

#include <numeric>
#include <utility>

namespace vectorforge {

namespace {

// Keeps the logarithm of a class that is absent, or certain, finite.
constexpr double kLeastShare = 1e-15;

Loss read_boosting_loss(Parameters& parameters, const Target& target) {
  const Texts& all = criterion_names();
  const Texts names =
      target.is_classification() ? Texts{"log_loss"} : Texts(all.begin() + 2, all.end());
  parameters.kept.texts("loss") = {names.front()};
  if (target.is_classification() ? parameters.is_text("loss", "squared_error")
                                 : parameters.is_text("loss", "log_loss")) {
    reject_for_mode(parameters, "loss", target);
  }
  const size_t chosen = parameters.has("loss") ? parameters.choice("loss", names) : 0;
  return read_loss(static_cast<Criterion>(2 + chosen), parameters, target);
}

}  // namespace

Objective::Objective(Parameters& parameters, const Target& target)
    : classes_(target.classes.size()),
      loss_(read_boosting_loss(parameters, target)),
      in_stored_units_(-loss_.target_exponent),
      in_user_units_(loss_.target_exponent),
      kernels_(choose_kernels()) {
  if (classes_) link_ = classes_ == 2 ? Link::logit : Link::softmax;
  if (loss_.criterion == Criterion::poisson) link_ = Link::log;
}

Numbers Objective::initial_scores(const ScoredRows& rows, const Weights& weights) const {
  std::vector<u32> kept = weighted_rows(weights, rows.count);
  const NodeWeights whole(weights, {kept.data(), kept.size()});
  if (classes_) {
    std::vector<i64> totals(classes_);
    for (const u32 row : kept) totals[rows.class_of[row]] += whole[row];
    const double all = static_cast<double>(std::accumulate(totals.begin(), totals.end(), i64{0}));
    Numbers scores;
    for (const i64 total : totals) {
      scores.push_back(portable_log(std::max(static_cast<double>(total) / all, kLeastShare)));
    }
    return link_ == Link::logit ? Numbers{scores[1] - scores[0]} : scores;
  }
  Sample sample;
  sample.values = rows.values, sample.weights = weights;
  Node root;
  Arena arena;
  LeafMaker().describe(root, {{kept.data(), kept.size()}, 0, Random(), {}}, sample, loss_, arena);
  if (link_ == Link::identity) return {in_stored_units_(root.value)};
  return {portable_log(std::max(root.value, std::numeric_limits<double>::min()))};
}

void Objective::predict(ScoredRows& rows, ThreadPool& pool) const {
  if (link_ == Link::identity) return;
  rows.expected.resize(rows.scores.size());
  const size_t step = std::max<size_t>(64, kChunkRows / outputs());
  pool.for_each(pool.caller(), divide_up(rows.count, step), [&](Worker& worker, size_t chunk) {
    const size_t first = chunk * step, count = std::min(step, rows.count - first);
    for (size_t k = 0; k < outputs(); ++k) {
      std::copy_n(&rows.scores[k * rows.count + first], count,
                  &rows.expected[k * rows.count + first]);
    }
    apply_link(link_, &rows.expected[first], count, outputs(), rows.count, kernels_);
    worker.tick(count * outputs());
  });
}

double Objective::sum_losses(const ScoredRows& rows, const Weights& weights, size_t begin,
                             size_t end) const {
  double sum = 0;
  if (!classes_) {
    Loss stored = loss_;
    stored.target_exponent = 0;
    const bool squared = loss_.criterion == Criterion::squared_error;
    for (size_t row = begin; row < end; ++row) {
      if (weights[row] == 0) continue;
      const double error = residual(rows, row);
      sum += weights[row] * (squared              ? error * error
                             : link_ == Link::log ? loss_.of(rows.values[row], rows.expected[row])
                                                  : stored.of(error, 0));
    }
    return sum;
  }
  // Rows of weight 1 share one logarithm, of the product of their probabilities.
  double product = 1;
  for (size_t row = begin; row < end; ++row) {
    const double label = rows.class_of[row];
    const double given = link_ == Link::logit
                             ? std::fabs(1 - label - rows.expected[row])
                             : rows.expected[rows.class_of[row] * rows.count + row];
    const double probability = std::max(given, kLeastShare);
    if (weights[row] == 1) {
      product *= probability;
      if (product < 1e-280) sum -= portable_log(std::exchange(product, 1));
    } else if (weights[row] > 0) {
      sum -= weights[row] * portable_log(probability);
    }
  }
  return sum - portable_log(product);
}

double Objective::mean_loss(const ScoredRows& rows, const Weights& weights,
                            ThreadPool& pool) const {
  Numbers sums(divide_up(rows.count, kChunkRows));
  pool.for_each(pool.caller(), sums.size(), [&](Worker&, size_t chunk) {
    sums[chunk] = sum_losses(rows, weights, chunk * kChunkRows,
                             std::min(rows.count, (chunk + 1) * kChunkRows));
  });
  const double total = weights.values.empty()
                           ? static_cast<double>(rows.count)
                           : std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
  return std::accumulate(sums.begin(), sums.end(), 0.0) / total;
}

void Objective::slopes(const ScoredRows& rows, const Weights& weights, size_t output, size_t begin,
                       size_t end, GradientPair* out) const {
  const auto fill = [&](auto slope_of) {
    const double* weight = weights.values.empty() ? nullptr : weights.values.data();
    for (size_t row = begin; row < end; ++row) {
      const GradientPair slope = slope_of(row);
      out[row - begin] = !weight ? slope
                         : weight[row] > 0
                             ? GradientPair{slope.pull * weight[row], slope.curvature * weight[row]}
                             : GradientPair{};
    }
  };
  const double* expected =
      classes_ || link_ == Link::log ? &rows.expected[output * rows.count] : nullptr;
  if (classes_) {
    // All classes step at once, so each takes (K - 1) / K of its own Newton step (Friedman 2001).
    const double count = static_cast<double>(classes_);
    const double caution = classes_ > 2 ? count / (count - 1) : 1;
    const u32 label = link_ == Link::logit ? 1 : static_cast<u32>(output);
    const u32* class_of = rows.class_of;
    fill([=](size_t row) {
      static constexpr double kIndicator[] = {0, 1};
      const double p = expected[row];
      return GradientPair{kIndicator[class_of[row] == label] - p, caution * p * (1 - p)};
    });
  } else if (link_ == Link::log) {
    fill([&](size_t row) {
      const double mean = in_stored_units_(expected[row]);
      return GradientPair{in_stored_units_(rows.values[row]) - mean, mean};
    });
  } else if (loss_.predicts_quantile()) {
    const double pulls[] = {loss_.quantile - 1, 0, loss_.quantile};
    fill([&](size_t row) {
      const double error = residual(rows, row);
      return GradientPair{pulls[(error > 0) + (error >= 0)], 1};
    });
  } else {
    fill([&](size_t row) { return GradientPair{residual(rows, row), 1}; });
  }
}

}  // namespace vectorforge
