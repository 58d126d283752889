// The ranks of a sparse table, which has one for each stored cell and one for each column's zeros.
#pragma once

#include "column_encoder.hpp"

namespace vectorforge {

struct RankedLine {
  u32 zero, highest;  // the ranks of 0 and of the greatest value
};

// Writes the rank of each stored cell of a column to `out`. Rank 0 is a missing value.
RankedLine rank_line(const SparseLine& line, u32* out, EncoderScratch& scratch, Worker& worker);

struct SparseRanks {
  SparseRanks(const SparseMatrix& table, ThreadPool& pool);

  // Writes a feature's rank in each of the rows, which must be ascending.
  void read(size_t feature, Span<const u32> rows, u32* out) const;

  const SparseLines &by_row, &by_column;
  Buffer<u32> in_rows, in_columns;  // the cells' ranks, in the order of each of those
  std::vector<RankedLine> columns;
};

}  // namespace vectorforge
