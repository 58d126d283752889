#include "objective.hpp"

#include <numeric>

namespace vectorforge {

double target_mean(const ScoredRows& rows, const Weights& weights) {
  const std::vector<u32> list = weighted_rows(weights, rows.count);
  const Span<const u32> kept{list.data(), list.size()};
  const auto range = value_range(rows.values, kept);
  return weighted_mean(rows.values, kept, NodeWeights(weights, kept), range) + 0.0;
}

double target_quantile(const ScoredRows& rows, const Weights& weights, double quantile,
                       Worker& worker) {
  const std::vector<u32> kept = weighted_rows(weights, rows.count);
  WeightedValues values;
  weigh_values({kept.data(), kept.size()}, weights, values,
               [&](u32 row) { return rows.values[row]; });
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
  Numbers sums(divide_up(rows.count, kChunkRows));
  worker.pool.for_each(worker, sums.size(), [&](Worker&, size_t chunk) {
    const RowRange range{chunk * kChunkRows, std::min(rows.count, (chunk + 1) * kChunkRows)};
    sums[chunk] = objective.sum_losses(rows, weights, range);
  });
  const double total = weights.values.empty()
                           ? static_cast<double>(rows.count)
                           : std::accumulate(weights.values.begin(), weights.values.end(), 0.0);
  return std::accumulate(sums.begin(), sums.end(), 0.0) / total;
}

}  // namespace vectorforge
