#include "repeats.hpp"

#include "../data/training_set.hpp"
#include "../support/first_equal.hpp"

#include <map>
#include <set>

namespace vectorforge {

namespace {

constexpr size_t kSampledRows = 2048;
// The columns' values could make this many times the distinct rows that there are, or more. Chance
// then seldom gives the same row twice.
constexpr double kSparseGrid = 20;
// Rows that each occur this often on average, and hardly ever just once, are likely to occur again.
constexpr double kRecurrences = 5;

// A lone column with more distinct numbers than this is a measurement, and not a list of codes.
constexpr double kMostNumericKeys = 256;

// Fewer patterns than this say too little about how their counts came about.
constexpr double kLeastPatterns = 50;

using Entry = RepeatSample::Entry;

// The sampled rows that have one pattern of cells.
struct Pattern {
  const Entry* first;
  double rows;
  bool has_several_y;
};

std::vector<Pattern> patterns_of(const std::vector<Entry>& entries) {
  std::vector<Pattern> patterns;
  for (const Entry& entry : entries) {
    const bool is_new = patterns.empty() || patterns.back().first->key.x != entry.key.x;
    if (is_new) patterns.push_back({&entry, 0, false});
    patterns.back().rows += static_cast<double>(entry.count),
        patterns.back().has_several_y = !is_new;
  }
  return patterns;
}

// Copies agree in y. So cells recur by chance if rows with the same cells differ in y at least a
// fifth as often as unrelated rows would. `agreement` is the chance that two of those have one y.
bool y_varies(const std::vector<Pattern>& patterns, double agreement) {
  double found = 0, expected = 0;
  for (const Pattern& pattern : patterns) {
    double all_agree = 1;
    for (double row = 1; row < std::min(pattern.rows, 100.0); ++row) all_agree *= agreement;
    found += pattern.has_several_y, expected += 1 - all_agree;
  }
  return 5 * found > expected;
}

// Whether the counts are those of a bootstrap, which has under two rows for each pattern, or of
// repeating all or some rows a few times. Drawing often from a lookup table gives a spread of
// counts.
bool has_counts_of_copies(const std::vector<Pattern>& patterns) {
  std::set<double> counts;
  double rows = 0;
  for (const Pattern& pattern : patterns) counts.insert(pattern.rows), rows += pattern.rows;
  const double count = static_cast<double>(patterns.size());
  return count >= kLeastPatterns &&
         (rows < 2 * count || (counts.size() <= 2 && rows <= kRecurrences * count));
}

// Whether a table in which the cells decide y is a lookup table, whose rows will come again.
// `all_patterns` estimates their number in the whole table.
bool is_lookup(const std::vector<Pattern>& patterns, double all_patterns, const Schema& schema) {
  const double count = static_cast<double>(patterns.size());
  double rows = 0, singles = 0;
  for (const Pattern& pattern : patterns) rows += pattern.rows, singles += pattern.rows == 1;
  const bool has_few_singles = 10 * singles < count;
  const bool recurs = has_few_singles && rows >= kRecurrences * count;

  // A part of the columns is a key if it alone tells most of the patterns apart.
  double grid = 1;
  size_t keys = 0, varying = 0;
  bool has_numeric_key = false;
  for (size_t part = 0; part < kKeyParts; ++part) {
    std::set<size_t> values;
    for (const Pattern& pattern : patterns) values.insert(pattern.first->key.part(part));
    const bool is_key = 2 * values.size() > patterns.size();
    grid *= is_key ? all_patterns : static_cast<double>(values.size());
    keys += is_key, varying += values.size() > 1;
    for (size_t j = part; is_key && j < schema.features.size(); j += kKeyParts)
      has_numeric_key |= !has_levels(schema.features[j].kind);
  }
  // Several fine columns are measurements, unless a few rows occur very often, as a catalogue's do.
  const bool is_catalogue = all_patterns <= 10 * rows / count;
  if (grid > kSparseGrid * all_patterns) return recurs && (keys == 0 || is_catalogue);
  // A panel, such as people by days, has as few possible rows as a lookup table.
  if (keys == 0) return !has_counts_of_copies(patterns);
  if (has_numeric_key) return recurs && (is_catalogue || all_patterns <= kMostNumericKeys);
  // One column of labels decides the row. Beside other columns, labels that occur once are ids.
  return varying == 1 ? 2 * singles < rows : has_few_singles;
}

}  // namespace

RepeatSample::RepeatSample(std::vector<Entry> rows) {
  std::map<std::pair<u64, u64>, Entry> lowest;
  for (const Entry& row : rows) {
    const std::pair key(row.key.x, row.key.y);
    if (lowest.size() == kSampledRows && lowest.rbegin()->first < key) continue;
    lowest.try_emplace(key, Entry{row.key, 0}).first->second.count += row.count;
    if (lowest.size() > kSampledRows) lowest.erase(std::prev(lowest.end()));
  }
  for (const auto& [key, entry] : lowest) entries_.push_back(entry);
}

CopyRule RepeatSample::rule(const Schema& schema, size_t rows) const {
  std::map<u64, double> by_y;
  double sampled = 0, agreement = 0;
  for (const Entry& entry : entries_)
    by_y[entry.key.y] += 1, sampled += static_cast<double>(entry.count);
  const double distinct = static_cast<double>(entries_.size());
  for (const auto& [y, count] : by_y) agreement += count / distinct * (count / distinct);

  const std::vector<Pattern> patterns = patterns_of(entries_);
  // A y that is measured finely does not recur by chance, even where the cells do.
  const bool is_y_fine = distinct >= 50 && static_cast<double>(by_y.size()) > 0.9 * distinct &&
                         sampled < kRecurrences * distinct;
  if (y_varies(patterns, agreement)) return {is_y_fine, is_y_fine};
  const double all_patterns =
      static_cast<double>(patterns.size()) * static_cast<double>(rows) / sampled;
  const bool are_copies = !is_lookup(patterns, all_patterns, schema);
  return {are_copies, are_copies && is_y_fine};
}

bool copies_matter(size_t copies, size_t rows, const Schema& schema) {
  return copies > (has_many_levels(schema) ? 0 : std::max<size_t>(2, rows / 100));
}

std::vector<u32> first_identical(const std::vector<RowKey>& keys) {
  return first_equal(
      keys.size(), [&](size_t i) { return keys[i].x + keys[i].y; },
      [&](size_t i, size_t j) { return keys[i].x == keys[j].x && keys[i].y == keys[j].y; });
}

void keep_copies(const std::vector<RowKey>& keys, CopyRule rule, std::vector<u32>& firsts) {
  const std::vector<u32> same_cells = first_equal(
      keys.size(), [&](size_t i) { return keys[i].x; },
      [&](size_t i, size_t j) { return keys[i].x == keys[j].x; });
  std::vector<u8> has_several_y(keys.size());
  for (size_t i = 0; i < keys.size(); ++i)
    has_several_y[same_cells[i]] |= firsts[i] != same_cells[i];
  for (u32 i = 0; i < keys.size(); ++i) {
    if (!(has_several_y[same_cells[i]] ? rule.with_several_y : rule.with_one_y)) firsts[i] = i;
  }
}

}  // namespace vectorforge
