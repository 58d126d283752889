// Telling copies of a row from rows that are the same by chance.
//
// A bootstrap, oversampling and a bad join all copy rows, and a copy is no new evidence. But a
// coarse table such as Titanic, or a lookup table, repeats its rows because there are few to choose
// from, and there every repeat counts. The decision is made once for a table, from a sample.
#pragma once

#include "row_keys.hpp"

namespace vectorforge {

// Which identical rows are copies. Rows with the same cells have either one y or several.
struct CopyRule {
  bool with_one_y = false, with_several_y = false;
};

// The distinct rows that have the lowest keys, and how often each occurs. Choosing by key keeps all
// rows with the same cells together, and lets the samples of several partitions be merged.
class RepeatSample {
 public:
  struct Entry {
    RowKey key;
    u64 count;
  };

  // Entries with the same key are added up, so this also merges samples that are put end to end.
  explicit RepeatSample(std::vector<Entry> rows);

  const std::vector<Entry>& entries() const { return entries_; }
  // `rows` is the sum of the counts over the whole table.
  CopyRule rule(const Schema& schema, size_t rows) const;

 private:
  std::vector<Entry> entries_;
};

// Whether that many copies among those rows could mislead a fit. A handful cannot, unless they make
// a column of ids look like a column of categories.
bool copies_matter(size_t copies, size_t rows, const Schema& schema);

// For each key, the position of the first that is the same in both x and y.
std::vector<u32> first_identical(const std::vector<RowKey>& keys);

// Takes that result, and makes every row its own first unless the rule says that it is a copy.
// `keys` must have all rows of the table that have any of their x.
void keep_copies(const std::vector<RowKey>& keys, CopyRule rule, std::vector<u32>& firsts);

}  // namespace vectorforge
