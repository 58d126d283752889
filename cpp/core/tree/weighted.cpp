#include "weighted.hpp"

#include "ordering.hpp"

namespace vectorforge {

double weighted_quantile(WeightedValues& values, double quantile, Worker& worker) {
  i64 total = 0, below = 0;
  for (const auto& entry : values) total += entry.second;
  const double wanted = quantile * static_cast<double>(total);
  // Quickselect: each pass halves the range that holds the answer, so the total time is linear.
  auto first = values.begin(), last = values.end();
  while (last - first > 1) {
    const auto middle = first + (last - first) / 2;
    order_interruptibly(static_cast<size_t>(last - first), worker,
                        [&](auto less) { std::nth_element(first, middle, last, less); });
    i64 through = below;
    for (auto entry = first; entry != middle; ++entry) through += entry->second;
    if (static_cast<double>(through) >= wanted) {
      last = middle;
    } else {
      first = middle, below = through;
    }
  }
  const bool between = static_cast<double>(below + first->second) == wanted && last != values.end();
  return (between ? midpoint(first->first, std::min_element(last, values.end())->first)
                  : first->first) +
         0.0;
}

std::pair<double, double> value_range(const double* values, Span<const u32> rows) {
  double low = kInfinity, high = -kInfinity;
  for (const u32 row : rows) low = std::min(low, values[row]), high = std::max(high, values[row]);
  return {low, high};
}

double weighted_mean(const double* values, Span<const u32> rows, const NodeWeights& weights,
                     std::pair<double, double> range, const Shard& shard) {
  const auto [low, high] = range;
  WideMean mean(std::max(-low, high));
  for (const u32 row : rows) mean.add(values[row], weights[row]);
  if (!shard.is_whole()) {
    const std::vector<WideMean> parts = shard.each(mean);
    mean = parts[0];
    for (size_t i = 1; i < parts.size(); ++i) mean.add(parts[i]);
  }
  return std::clamp(mean.result(), low, high);
}

}  // namespace vectorforge
