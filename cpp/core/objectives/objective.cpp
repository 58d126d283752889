#include "objective.hpp"

#include "../data/class_order.hpp"

#include <numeric>

namespace vectorforge {

namespace {

double less_offset(const ScoredRows& rows, size_t row) {
  const double value =
      rows.offsets.empty() ? rows.values[row] : rows.values[row] - rows.offsets[row];
  if (std::isfinite(value)) return value;
  throw InputError("y less its offset is too large for a float; rescale both");
}

}  // namespace

void ScoredRows::set_events(const double* row_events) {
  events = row_events;
  by_time.resize(count);
  std::iota(by_time.begin(), by_time.end(), 0u);
  std::stable_sort(by_time.begin(), by_time.end(),
                   [&](u32 a, u32 b) { return values[a] < values[b]; });
}

ScoredRows scored_rows(const Labels& labels) {
  const Target& target = labels.target();
  ScoredRows rows{labels.rows, target.values(), target.class_of.data(), {}, {}, labels.offsets};
  rows.shard = labels.shard;
  // An offset is on the scale of the positive class, and a booster learns that of class 1.
  if (first_class_is_positive(target.classes)) {
    for (double& offset : rows.offsets) offset = 0 - offset;
  }
  if (target.is_survival) rows.set_events(labels.events.data());
  return rows;
}

void set_scores(const Objective& objective, ScoredRows& rows, const Numbers& scores) {
  rows.scores.clear();
  for (const double score : scores) {
    if (rows.offsets.empty()) rows.scores.insert(rows.scores.end(), rows.count, score);
    for (const double offset : rows.offsets)
      rows.scores.push_back(score + objective.from_model(offset));
  }
}

double total_weight(const ScoredRows& rows, const Weights& weights) {
  return sum_over_rows(rows, weights, [&](size_t row) { return weights[row]; });
}

std::pair<double, double> value_range(const double* values, Span<const u32> rows,
                                      const Shard& shard) {
  const auto [low, high] = value_range(values, rows);
  return {shard.all_min(low), shard.all_max(high)};
}

double target_mean(const ScoredRows& rows, const Weights& weights) {
  const std::vector<u32> list = weighted_rows(weights, rows.count);
  const Span<const u32> kept{list.data(), list.size()};
  Numbers shifted(rows.offsets.size());
  for (const u32 row : kept.first(shifted.empty() ? 0 : kept.size))
    shifted[row] = less_offset(rows, row);
  const double* values = shifted.empty() ? rows.values : shifted.data();
  const Shard& shard = *rows.shard;
  const NodeWeights whole(weights, kept, shard);
  return weighted_mean(values, kept, whole, value_range(values, kept, shard), shard) + 0.0;
}

double target_quantile(const ScoredRows& rows, const Weights& weights, double quantile,
                       Worker& worker) {
  const std::vector<u32> kept = weighted_rows(weights, rows.count);
  WeightedValues values;
  weigh_values({kept.data(), kept.size()}, weights, values,
               [&](u32 row) { return less_offset(rows, row); });
  return weighted_quantile(values, quantile, worker);
}

void update_predictions(const Objective& objective, ScoredRows& rows, Worker& worker) {
  if (objective.link() == Link::identity) return;
  const Kernels& kernels = choose_kernels();
  const size_t outputs = objective.outputs(), step = std::max<size_t>(64, kChunkRows / outputs);
  rows.predictions.resize(rows.scores.size());
  worker.pool.for_each(worker, divide_up(rows.count, step), [&](Worker& helper, size_t chunk) {
    const size_t first = chunk * step, count = std::min(step, rows.count - first);
    for (size_t k = 0; k < outputs; ++k) {
      std::copy_n(&rows.scores[k * rows.count + first], count,
                  &rows.predictions[k * rows.count + first]);
    }
    apply_link(objective.link(), &rows.predictions[first], count, outputs, rows.count, kernels);
    helper.tick(count * outputs);
  });
}

double mean_loss(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                 Worker& worker) {
  const size_t step = objective.couples_rows() ? std::max<size_t>(1, rows.count) : kChunkRows;
  struct Sums {
    double loss, weight;
  };
  std::vector<Sums> chunks(divide_up(rows.count, step));
  worker.pool.for_each(worker, chunks.size(), [&](Worker&, size_t chunk) {
    const RowRange range{chunk * step, std::min(rows.count, (chunk + 1) * step)};
    const double* first = weights.values.data();
    chunks[chunk] = {objective.sum_losses(rows, weights, range),
                     weights.values.empty()
                         ? static_cast<double>(range.end - range.begin)
                         : std::accumulate(first + range.begin, first + range.end, 0.0)};
  });
  Sums total{};
  for (const Sums& chunk : rows.shard->all_gather(std::move(chunks)))
    total.loss += chunk.loss, total.weight += chunk.weight;
  return total.loss / total.weight;
}

}  // namespace vectorforge
