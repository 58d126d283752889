#include "sparse_cells.hpp"

#include "../../support/radix_sort.hpp"

namespace vectorforge {

void SparseCells::start(const SparseRanks& ranks, Span<const u32> rows, size_t features) {
  ranks_ = &ranks, rows_ = rows;
  const size_t all_rows = ranks.by_row.count(), all_features = ranks.by_column.count();
  // A cell costs about six times as much to gather as to pass over in its column.
  is_gathered_ = 6 * rows.size * all_features <= features * all_rows;
  if (is_gathered_) return gather();
  positions_.resize(all_rows);
  if (++mark_ == 0 || marks_.size() != all_rows) marks_.assign(all_rows, 0), mark_ = 1;
  u8 *marks = marks_.data(), mark = mark_;
  u32* positions = positions_.data();
  for (u32 i = 0; i < rows.size; ++i) positions[rows[i]] = i, marks[rows[i]] = mark;
}

void SparseCells::gather() {
  const SparseLines& lines = ranks_->by_row;
  runs_.resize(ranks_->columns.size());
  Run* runs = runs_.data();
  for (const u32 feature : present_) runs[feature] = {};
  u32* present = present_memory_.reserve(runs_.size() + 1);
  size_t count = 0;
  for (const u32 row : rows_) {
    for (const u32 feature : lines[row].indices)
      present[count] = feature, count += runs[feature].size++ == 0;
  }
  present_ = {present, count};
  size_t total = 0;
  for (const u32 feature : present_) runs_[feature].end = total, total += runs_[feature].size;
  u64* out = gathered_.reserve(total);
  for (u32 i = 0; i < rows_.size; ++i) {
    for (size_t k = lines.starts[rows_[i]]; k < lines.starts[rows_[i] + 1]; ++k) {
      const u32 feature = lines.indices[k], rank = ranks_->in_rows[k];
      if (rank == ranks_->columns[feature].zero) {
        --runs_[feature].size;
      } else {
        out[runs_[feature].end++] = keyed(rank, i);
      }
    }
  }
}

size_t SparseCells::read_column(size_t feature, u64* items) const {
  const SparseLine line = ranks_->by_column[feature];
  const u32 *ranks = ranks_->in_columns.data() + line.first, zero = ranks_->columns[feature].zero;
  size_t count = 0;
  if (line.indices.size > 8 * rows_.size) {
    for_each_match(rows_, line.indices, [&](size_t i, size_t k) {
      items[count] = keyed(ranks[k], i), count += ranks[k] != zero;
    });
    return count;
  }
  size_t found = 0;
  const u8 *marks = marks_.data(), mark = mark_;
#pragma GCC unroll 4
  for (size_t k = 0; k < line.indices.size; ++k)
    items[found] = k, found += marks[line.indices[k]] == mark;
  for (const u64 k : Span<u64>{items, found})
    items[count] = keyed(ranks[k], positions_[line.indices[k]]), count += ranks[k] != zero;
  return count;
}

}  // namespace vectorforge
