#include "sparse_ranks.hpp"

namespace vectorforge {

RankedLine rank_line(const SparseLine& line, u32* out, EncoderScratch& scratch, Worker& worker) {
  const size_t count = line.indices.size;
  u32 highest = 0;
  if (count > 0) highest = rank_column(number_column(line.values), count, out, scratch, worker);
  u32 below = 0;
  bool stores_zero = false;
  for (size_t k = 0; k < count; ++k) {
    below = std::max(below, line.values[k] < 0 ? out[k] : 0);
    stores_zero |= line.values[k] == 0;
  }
  for (size_t k = 0; !stores_zero && k < count; ++k) out[k] += out[k] > below;
  return {below + 1, highest + !stores_zero};
}

SparseRanks::SparseRanks(const SparseMatrix& table, ThreadPool& pool)
    : by_row(table.by_row()), by_column(table.by_column()), columns(table.columns) {
  in_columns.reserve(table.cells()), in_rows.reserve(table.cells());
  std::vector<EncoderScratch> scratch(pool.size());
  pool.for_each(pool.caller(), table.columns, [&](Worker& worker, size_t j) {
    const SparseLine line = by_column[j];
    columns[j] = rank_line(line, in_columns.data() + line.first, scratch[worker.index], worker);
    worker.tick(line.indices.size + 1);
  });
  std::vector<size_t> next = by_column.starts;
  for (size_t k = 0; k < table.cells(); ++k) {
    in_rows[k] = in_columns[next[by_row.indices[k]]++];
    pool.caller().tick(1);
  }
}

void SparseRanks::read(size_t feature, Span<const u32> rows, u32* out) const {
  std::fill_n(out, rows.size, columns[feature].zero);
  const SparseLine line = by_column[feature];
  const u32* ranks = in_columns.data() + line.first;
  for_each_match(rows, line.indices, [=](size_t i, size_t k) { out[i] = ranks[k]; });
}

}  // namespace vectorforge
