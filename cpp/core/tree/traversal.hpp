// Tree traversal: finding the leaf of each row.
#pragma once

#include "../support/buffer.hpp"
#include "../support/thread_pool.hpp"
#include "flat_tree.hpp"

namespace vectorforge {

// Rows of doubles, evenly spaced in both directions.
struct Grid {
  const char* data;
  std::ptrdiff_t row_stride, column_stride;  // in bytes

  const char* row(size_t index) const {
    return data + static_cast<std::ptrdiff_t>(index) * row_stride;
  }
  double at(const char* row_start, size_t column) const {
    double value;
    std::memcpy(&value, row_start + static_cast<std::ptrdiff_t>(column) * column_stride, 8);
    return value;
  }
  Grid from_row(size_t index) const { return {row(index), row_stride, column_stride}; }
};

// Presents rows of a table as a Grid: in place if the table is a matrix of doubles, and otherwise
// as a copy of the features that are in use.
class GridReader {
 public:
  GridReader(const Table& table, const std::vector<u32>& used_features);
  explicit GridReader(Grid whole) : whole_(whole) {}

  Grid read(size_t first, size_t count, Buffer<double>& copy) const;
  // Copies the given rows, column by column. The reader must have been made from a Table.
  Grid pick(Span<const u32> rows, Buffer<double>& copy) const;
  bool copies() const { return !in_place_; }

 private:
  const Table* table_ = nullptr;
  Span<const u32> used_;
  Grid whole_{};
  bool in_place_ = true;
};

// The features that the trees read, ascending. Feature 0 is always included, because traversal
// reads it at a leaf.
std::vector<u32> used_features(Span<const FlatTree> trees, size_t features);

// The node at which each of the grid's first `count` rows ends.
void find_leaves(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves,
                 bool rows_are_cached = false);

// The same for all rows of a table, which are read a block at a time and shared with idle workers.
void find_leaves(const FlatTree& tree, const Table& table, u32* leaves, Worker& worker);

// The same for some of its rows.
std::vector<u32> find_leaves(const FlatTree& tree, const Table& table, Span<const u32> rows,
                             Worker& worker);

}  // namespace vectorforge
