// The weighted mean and quantile that leaves predict. Neither depends on the order of the rows.
#pragma once

#include "../support/thread_pool.hpp"
#include "sample.hpp"

namespace vectorforge {

// Values with their integer weights, as NodeWeights gives them.
using WeightedValues = std::vector<std::pair<double, i64>>;

// Replaces `out` with value_of(row) and the integer weight of each of the rows.
template <class ValueOf>
void weigh_values(Span<const u32> rows, const Weights& weights, WeightedValues& out,
                  ValueOf value_of) {
  const NodeWeights whole(weights, rows);
  out.clear();
  for (const u32 row : rows) out.emplace_back(value_of(row), whole[row]);
}

// The comparison a < b, for a sort or a selection that can be interrupted.
inline auto interruptible_less(Worker& worker) {
  return [&worker](const auto& a, const auto& b) {
    worker.tick(1);
    return a < b;
  };
}

// The least value with that share of the weight at or below it. Where the share is met exactly,
// it is the midpoint to the next value, as in a median. Reorders `values`.
double weighted_quantile(WeightedValues& values, double quantile, Worker& worker);

// The lowest and the highest of values[row] over the rows.
std::pair<double, double> value_range(const double* values, Span<const u32> rows);

// The mean of values[row] over the rows, rounded once. `range` is their value_range, over all
// shards.
double weighted_mean(const double* values, Span<const u32> rows, const NodeWeights& weights,
                     std::pair<double, double> range, const Shard& shard = kWholeTable);

}  // namespace vectorforge
