#include "clocks.hpp"

#include "../resampling/groups.hpp"

namespace vectorforge {

using Flags = std::shared_ptr<const std::vector<u8>>;

static Flags find_clocks(const BoostingData& data, Worker& worker) {
  const Labels& labels = data.set.labels;
  if (labels.times.empty() || !data.bins) return nullptr;
  const std::vector<u32> rows = weighted_rows(data.weights, labels.rows);
  const double middle = time_limit(labels, rows, 0.5, worker);
  std::vector<u8> clocks(data.set.features());
  for (size_t j = 0; j < clocks.size(); ++j) {
    // A column of a sparse table that is mostly zeros has no bin for each row, and is no clock.
    if (data.set.is_categorical(j) || !data.bins->column(j)) continue;
    const size_t count = data.bins->bins(j);
    Words counts(2 * count);  // of the earlier rows in each bin, and then of the later ones
    for (const u32 row : rows)
      ++counts[data.bins->column(j)[row] + (labels.times[row] > middle) * count];
    counts = labels.shard->all_sum(std::move(counts));
    size_t low = 1, high = count, later = 0, outside = 0;
    while (low < count && counts[low] == 0) ++low;
    while (high > low && counts[high - 1] == 0) --high;
    for (size_t bin = 1; bin < count; ++bin)
      later += counts[count + bin], outside += bin < low || bin >= high ? counts[count + bin] : 0;
    clocks[j] = 2 * outside > later;
    worker.tick(rows.size());
  }
  const auto found = static_cast<size_t>(std::count(clocks.begin(), clocks.end(), 1));
  if (found == 0 || found == clocks.size()) return nullptr;
  return std::make_shared<const std::vector<u8>>(std::move(clocks));
}

static Flags find_slow_parts(const BoostingData& data, const FeatureMap& features) {
  std::vector<u8> flags(data.set.features());
  for (size_t j = 0; j < flags.size(); ++j)
    flags[j] = features.kind(j) >= FeatureKind::day && features.kind(j) <= FeatureKind::day_of_year;
  if (!std::count(flags.begin(), flags.end(), 1)) return nullptr;
  return std::make_shared<const std::vector<u8>>(std::move(flags));
}

std::vector<Flags> forecast_variants(const BoostingData& data, const DerivedTables* derived,
                                     Worker& worker) {
  if (data.set.labels.times.empty()) return {};
  std::vector<Flags> variants{find_clocks(data, worker),
                              derived ? find_slow_parts(data, derived->map) : nullptr};
  variants.erase(std::remove(variants.begin(), variants.end(), nullptr), variants.end());
  return variants;
}

}  // namespace vectorforge
