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

// How many of the rows, over all shards, have the value that over half of them have. If there is
// no such value, the result is at most half of the rows.
size_t rows_of_majority(const Numbers& values, const std::vector<u32>& rows, const Shard& shard) {
  // Boyer and Moore's vote. A majority of the table is a majority of some shard.
  double candidate = 0;
  size_t lead = 0;
  for (const u32 row : rows) {
    if (lead == 0) candidate = values[row];
    lead = values[row] == candidate ? lead + 1 : lead - 1;
  }
  Numbers candidates = shard.all_gather(Numbers{candidate});
  std::sort(candidates.begin(), candidates.end());
  Words counts(candidates.size());
  for (const u32 row : rows) {
    const auto found = std::lower_bound(candidates.begin(), candidates.end(), values[row]);
    if (found != candidates.end() && *found == values[row])
      ++counts[static_cast<size_t>(found - candidates.begin())];
  }
  counts = shard.all_sum(std::move(counts));
  return *std::max_element(counts.begin(), counts.end());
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

}  // namespace

void check_groups_and_times(const Labels& labels, bool are_queries) {
  if (labels.groups.empty() && labels.times.empty()) return;
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  const size_t count = labels.shard->total(rows.size());
  const std::string copies = labels.merged_copies || !labels.copy_of.empty()
                                 ? ". Copies of a row count as the first of them"
                                 : "";
  const auto check = [&](const Numbers& values, const char* single, const std::string& subject) {
    if (values.empty()) return;
    const size_t most = rows_of_majority(values, rows, *labels.shard);
    if (most == count) throw InputError(single + copies);
    if (static_cast<double>(most) > kLargestShare * static_cast<double>(count)) {
      throw InputError(subject + " has one value in " + std::to_string(most) + " of " +
                       std::to_string(count) +
                       " rows, which leaves too few to learn from or to hold out; give finer "
                       "values, or leave " +
                       subject + " out" + copies);
    }
  };
  if (!are_queries) {
    check(labels.groups,
          "groups puts all rows in a single group, but a model for new groups needs at least 2 "
          "groups",
          "groups");
  }
  check(labels.times,
        "time has a single value, but a model for later rows needs at least 2 different times",
        "time");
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
  // Rows of one time stay together. If that leaves under half of the later rows that are wanted,
  // the limit moves back by one time, unless the earlier rows would fall shorter still.
  Words own(2);
  for (const u32 row : rows) own[0] += labels.times[row]<limit, own[1] += labels.times[row]> limit;
  const Words found = shard.all_sum(std::move(own));
  const double before = static_cast<double>(found[0]) / share,
               after = static_cast<double>(found[1]) / (1 - share);
  const bool moves_back =
      found[1] == 0 || (2 * after < static_cast<double>(count) && before > after);
  return moves_back ? highest_below(labels.times, rows, limit, shard) : limit;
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
