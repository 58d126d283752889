#include "objective.hpp"

#include "../data/class_order.hpp"
#include "../support/kernels/vector.hpp"

#include <numeric>

namespace vectorforge {

namespace {

double less_offset(const ScoredRows& rows, size_t row) {
  const double value =
      rows.offsets.empty() ? rows.values[row] : rows.values[row] - rows.offsets[row];
  if (std::isfinite(value)) return value;
  throw InputError("y less its offset is too large for a float; rescale both");
}

double sum_weights(const Weights& weights, RowRange range) {
  if (weights.values.empty()) return static_cast<double>(range.end - range.begin);
  double sums[4] = {};
  size_t row = range.begin;
  for (; row + 4 <= range.end; row += 4) {
    for (size_t k = 0; k < 4; ++k) sums[k] += weights.values[row + k];
  }
  for (; row < range.end; ++row) sums[0] += weights.values[row];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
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
  if (!labels.groups.empty()) rows.groups = labels.queries().data();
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

double sum_weighted_terms(const Weights& weights, RowRange range, const double* terms) {
  using Two = Vector<double, 2>;
  const size_t count = range.end - range.begin;
  const double* given = weights.values.empty() ? nullptr : &weights.values[range.begin];
  const auto two_at = [&](size_t i) {
    const Two weight = given ? load<Two>(given + i) : Two{1, 1};
    return weight > 0 ? weight * load<Two>(terms + i) : Two{};
  };
  Two first{}, second{};  // Several sums run side by side, since each addition waits for the last.
  size_t i = 0;
  for (; i + 4 <= count; i += 4) first += two_at(i), second += two_at(i + 2);
  double sum = (first[0] + first[1]) + (second[0] + second[1]);
  for (; i < count; ++i) {
    if (const double weight = weights[range.begin + i]; weight > 0) sum += weight * terms[i];
  }
  return sum;
}

double Objective::mean_hessian(const ScoredRows& rows, const Weights& weights) const {
  std::vector<GradientPair> pairs(rows.count);
  gradients(rows, 0, {0, rows.count}, pairs.data());
  return sum_over_rows(rows, weights,
                       [&](size_t row) { return weights[row] * pairs[row].hessian; }) /
         total_weight(rows, weights);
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
  Numbers shifted(rows.offsets.size());
  for (size_t row = 0; row < shifted.size(); ++row)
    shifted[row] = weights[row] > 0 ? less_offset(rows, row) : 0;
  return exact_mean(shifted.empty() ? rows.values : shifted.data(), rows, weights);
}

double exact_mean(const double* values, const ScoredRows& rows, const Weights& weights) {
  const std::vector<u32> list = weighted_rows(weights, rows.count);
  const Span<const u32> kept{list.data(), list.size()};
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
  objective.observe(rows, worker);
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

Numbers mean_losses(const Objective& objective, const ScoredRows& rows,
                    const std::vector<const Weights*>& weights, Worker& worker) {
  const size_t step = objective.couples_rows() ? std::max<size_t>(1, rows.count) : kChunkRows,
               count = weights.size();
  struct Sums {
    double loss, weight;
  };
  std::vector<Sums> parts(divide_up(rows.count, step) * count);
  worker.pool.for_each(worker, parts.size() / count, [&](Worker&, size_t chunk) {
    const RowRange range{chunk * step, std::min(rows.count, (chunk + 1) * step)};
    for (size_t k = 0; k < count; ++k)
      parts[chunk * count + k] = {objective.sum_losses(rows, *weights[k], range),
                                  sum_weights(*weights[k], range)};
  });
  parts = rows.shard->all_gather(std::move(parts));
  Numbers means;
  for (size_t k = 0; k < count; ++k) {
    Sums total{};
    for (size_t i = k; i < parts.size(); i += count)
      total.loss += parts[i].loss, total.weight += parts[i].weight;
    means.push_back(total.loss / total.weight);
  }
  return means;
}

double mean_loss(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                 Worker& worker) {
  return mean_losses(objective, rows, {&weights}, worker)[0];
}

}  // namespace vectorforge
