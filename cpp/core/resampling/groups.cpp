#include "groups.hpp"

#include "../support/first_equal.hpp"
#include "../support/order_statistic.hpp"

namespace vectorforge {

namespace {

constexpr size_t kStretchesOfTime = 20;

// The highest of the rows' values that is below `limit`, over all shards.
double highest_below(const Numbers& values, const std::vector<u32>& rows, double limit,
                     const Shard& shard) {
  double highest = -kInfinity;
  for (const u32 row : rows)
    highest = values[row] < limit ? std::max(highest, values[row]) : highest;
  return shard.all_max(highest);
}

bool varies(const Numbers& values, const std::vector<u32>& rows, const Shard& shard) {
  double low = kInfinity, high = -kInfinity;
  for (const u32 row : rows) low = std::min(low, values[row]), high = std::max(high, values[row]);
  low = shard.all_min(low);
  return low < shard.all_max(high);
}

// Replaces each key's first position with its number among the distinct keys, and returns those.
Numbers number_keys(const Numbers& keys, std::vector<u32>& numbers) {
  Numbers distinct;
  numbers = first_equal(keys);
  for (size_t i = 0; i < keys.size(); ++i) {
    const bool is_new = numbers[i] == i;
    numbers[i] = is_new ? static_cast<u32>(distinct.size()) : numbers[numbers[i]];
    if (is_new) distinct.push_back(keys[i]);
  }
  return distinct;
}

Numbers pick(const Numbers& values, const std::vector<u32>& rows) {
  Numbers picked;
  for (const u32 row : rows) picked.push_back(values[row]);
  return picked;
}

}  // namespace

void check_groups_and_times(const Labels& labels) {
  if (labels.groups.empty() && labels.times.empty()) return;
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  if (!labels.groups.empty() && !varies(labels.groups, rows, *labels.shard)) {
    throw InputError(
        "groups puts all rows in a single group, but a model for new groups needs at least 2 "
        "groups");
  }
  if (!labels.times.empty() && !varies(labels.times, rows, *labels.shard)) {
    throw InputError(
        "time has a single value, but a model for later rows needs at least 2 different times");
  }
}

Groups::Groups(const Numbers& keys, const std::vector<u32>& rows, const Shard& shard) {
  const Numbers own = number_keys(pick(keys, rows), of);
  const size_t first = shard.prefix_sum({own.size()})[0];
  std::vector<u32> in_table;
  sizes.resize(number_keys(shard.all_gather(own), in_table).size());
  for (u32& group : of) ++sizes[group = in_table[first + group]];
  sizes = shard.all_sum(std::move(sizes));
}

double time_limit(const Labels& labels, const std::vector<u32>& rows, double share,
                  Worker& worker) {
  const Shard& shard = *labels.shard;
  const size_t count = shard.total(rows.size());
  const auto earlier = static_cast<size_t>(std::round(static_cast<double>(count) * share));
  const double limit =
      value_at_rank(labels.times, rows, std::clamp<size_t>(earlier, 1, count) - 1, shard, worker);
  const double latest = value_at_rank(labels.times, rows, count - 1, shard, worker);
  return std::min(limit, highest_below(labels.times, rows, latest, shard));
}

Numbers related_rows(const Labels& labels, const std::vector<u32>& rows) {
  if (!labels.groups.empty()) return pick(labels.groups, rows);
  if (labels.times.empty()) return {};
  Numbers keys = pick(labels.times, rows), sorted = keys;
  std::sort(sorted.begin(), sorted.end());
  for (double& key : keys) {
    const auto earlier =
        static_cast<size_t>(std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin());
    key = static_cast<double>(earlier * kStretchesOfTime / sorted.size());
  }
  return keys;
}

}  // namespace vectorforge
