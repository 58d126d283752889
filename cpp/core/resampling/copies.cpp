#include "copies.hpp"

#include "repeats.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// For each of the keys, the position of its first copy. Key i stands for count(i) rows.
template <class Count>
std::pair<CopyRule, std::vector<u32>> judge(const std::vector<RowKey>& keys, const Schema& schema,
                                            Count count) {
  std::vector<u32> firsts = first_identical(keys);
  size_t rows = 0, distinct = 0;
  for (size_t i = 0; i < keys.size(); ++i) rows += count(i), distinct += firsts[i] == i;
  if (!copies_matter(rows - distinct, rows, schema)) return {{true, true}, {}};

  Words counts(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) counts[firsts[i]] += count(i);
  std::vector<RepeatSample::Entry> entries;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (counts[i]) entries.push_back({keys[i], counts[i]});
  }
  const CopyRule rule = RepeatSample(std::move(entries)).rule(schema, rows);
  if (!rule.with_one_y) return {rule, {}};
  keep_copies(keys, rule, firsts);
  return {rule, std::move(firsts)};
}

// The end of a study censors many rows at one time, however finely the events are timed. Copying
// takes no notice of the event, so censored rows are copies only if events have been copied too,
// and about as often.
void part_censored_ties(const Numbers& events, const std::vector<u32>& rows, const Schema& schema,
                        std::vector<u32>& firsts) {
  std::vector<size_t> sizes(firsts.size());
  size_t event_rows = 0, copies = 0, largest = 0;
  for (size_t i = 0; i < firsts.size(); ++i) {
    ++sizes[firsts[i]];
    if (events[rows[i]] == 0) continue;
    ++event_rows, copies += firsts[i] != i, largest = std::max(largest, sizes[firsts[i]]);
  }
  const size_t limit = copies_matter(copies, event_rows, schema) ? 2 * largest : 0;
  for (u32 i = 0; i < firsts.size(); ++i) {
    if (sizes[firsts[i]] > limit) firsts[i] = i;
  }
}

}  // namespace

std::vector<u32> find_copies(const Table& table, const Schema& schema, const Labels& labels,
                             const Runtime& runtime) {
  ThreadPool pool(runtime, table.stored_cells() / 4);
  const std::vector<u32> rows = weighted_rows({labels.weights}, table.rows);
  std::vector<u32> firsts =
      judge(row_keys(table, labels, rows, pool), schema, [](size_t) { return size_t{1}; }).second;
  if (!labels.events.empty()) part_censored_ties(labels.events, rows, schema, firsts);
  size_t copies = 0;
  for (size_t i = 0; i < firsts.size(); ++i) copies += firsts[i] != i;
  if (!copies_matter(copies, rows.size(), schema)) return {};
  std::vector<u32> copy_of(table.rows);
  std::iota(copy_of.begin(), copy_of.end(), 0u);
  for (size_t i = 0; i < firsts.size(); ++i) copy_of[rows[i]] = rows[firsts[i]];
  return copy_of;
}

size_t move_weights_to_firsts(const std::vector<u32>& firsts, Numbers& weights) {
  size_t moved = 0;
  for (size_t row = 0; row < firsts.size(); ++row) {
    if (firsts[row] == row) continue;
    weights[firsts[row]] += std::exchange(weights[row], 0);
    ++moved;
    if (!std::isfinite(weights[firsts[row]]))
      throw InputError(
          "the weights of a row's copies add up to more than a float holds; scale sample_weight "
          "down");
  }
  return moved;
}

void merge_copies(std::vector<u32> copy_of, Labels& labels) {
  if (copy_of.empty()) return;
  labels.weights.resize(labels.rows, 1);
  labels.merged_copies += move_weights_to_firsts(copy_of, labels.weights);
  labels.copy_of = std::move(copy_of);
}

void place_copies_with_firsts(Labels& labels) {
  for (Numbers* values : {&labels.groups, &labels.times}) {
    for (size_t row = 0; !values->empty() && row < labels.copy_of.size(); ++row)
      (*values)[row] = (*values)[labels.copy_of[row]];
  }
}

std::shared_ptr<const Observations> find_observations(const TrainingSet& data,
                                                      const Weights& weights,
                                                      bool has_class_weights, ThreadPool& pool) {
  if (data.many_category_features.empty()) return nullptr;
  const std::vector<u32> rows = weighted_rows(weights, data.table.rows);
  // A factor that all weights share is their unit, and not a number of repeats.
  i64 unit = 0;
  for (const u32 row : rows)
    unit = weights.whole ? std::gcd(unit, static_cast<i64>(weights[row])) : 1;
  const bool weights_repeat = weights.whole && !has_class_weights;
  const auto repeats = [&](size_t i) {
    return weights_repeat ? static_cast<size_t>(static_cast<i64>(weights[rows[i]]) / unit) : 1;
  };
  const auto [rule, firsts] =
      judge(row_keys(data.table, data.labels, rows, pool), data.schema, repeats);
  if (rule.with_one_y ? firsts.empty() : !weights_repeat) return nullptr;

  auto observations = std::make_shared<Observations>(data.table.rows);
  Numbers totals(rows.size());
  for (size_t i = 0; i < firsts.size(); ++i) totals[firsts[i]] += weights[rows[i]];
  for (size_t i = 0; i < rows.size(); ++i) {
    (*observations)[rows[i]] =
        rule.with_one_y ? Observation{totals[firsts[i]], firsts[i] == i}
                        : Observation{static_cast<double>(unit), static_cast<i64>(repeats(i))};
  }
  return observations;
}

}  // namespace vectorforge
