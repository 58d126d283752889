// A table's rows in the form that trees are traversed on.
#pragma once

#include "../data/table.hpp"
#include "../support/buffer.hpp"

namespace vectorforge {

// Rows of doubles, evenly spaced in both directions.
struct Grid {
  const char* data;
  std::ptrdiff_t row_stride, column_stride;  // in bytes
  bool is_sparse = false;                    // whether it shows a sparse table

  const char* row(size_t index) const {
    return data + static_cast<std::ptrdiff_t>(index) * row_stride;
  }
  double at(const char* row_start, size_t column) const {
    double value;
    std::memcpy(&value, row_start + static_cast<std::ptrdiff_t>(column) * column_stride, 8);
    return value;
  }
  Grid from_row(size_t index) const { return {row(index), row_stride, column_stride, is_sparse}; }
};

// The memory for one worker's copies of rows. It must serve only one GridReader.
struct GridCopy {
  Buffer<double> cells;
  // For a sparse table, the first `zeroed` cells are 0 except at the places in `written`.
  size_t zeroed = 0;
  std::vector<size_t> written;
};

// Presents rows of a table as a Grid: in place if the table is a matrix of doubles, and otherwise
// as a copy of the features that are in use. A sparse table's stored cells are written over zeros.
class GridReader {
 public:
  GridReader(const Table& table, const std::vector<u32>& used_features);
  explicit GridReader(Grid whole) : whole_(whole) {}

  // Makes `read` show other values in one column: values[row * step] for each row. They must
  // outlive the reader, which must have been made from a Table.
  void replace(u32 feature, const double* values, size_t step);

  Grid read(size_t first, size_t count, GridCopy& copy) const;
  // Copies the given rows, column by column if the table is dense. The reader must have been made
  // from a Table.
  Grid pick(Span<const u32> rows, GridCopy& copy) const;
  // Copies some rows of one feature of a dense table.
  void read_column(size_t feature, size_t first, size_t count, double* out) const;
  // One cell of a dense table. It is slow, and meant for a few rows or columns.
  double cell(size_t row, size_t feature) const;
  bool copies() const { return !in_place_; }
  bool is_sparse() const { return sparse_; }
  // `wanted`, or fewer rows if a copy of that many sparse ones would be large.
  size_t block_rows(size_t wanted) const;

 private:
  struct Replacement {
    u32 feature;
    const double* values;
    size_t step;
  };

  template <class RowAt>
  Grid scatter(size_t count, RowAt row_at, GridCopy& copy) const;

  const Table* table_ = nullptr;
  const SparseLines* sparse_ = nullptr;
  Span<const u32> used_;
  Grid whole_{};
  bool in_place_ = true;
  std::vector<Replacement> replacements_;
};

}  // namespace vectorforge
