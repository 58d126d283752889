// A sparse matrix, in which a cell that is not stored is 0.
#pragma once

#include "../support/record.hpp"

#include <memory>
#include <mutex>

namespace vectorforge {

// The stored cells of one row or one column. `first` is their place among all stored cells.
struct SparseLine {
  Span<const u32> indices;  // ascending
  const double* values;
  size_t first;

  double at(size_t index) const {
    const u32* found = std::lower_bound(indices.begin(), indices.end(), index);
    return found != indices.end() && *found == index ? values[found - indices.data] : 0;
  }
};

// The CSR or the CSC form of a matrix.
struct SparseLines {
  std::vector<size_t> starts;  // where each line begins, and then the number of cells
  const u32* indices = nullptr;
  const double* values = nullptr;
  std::shared_ptr<const void> owner{};  // keeps those two alive if the core made them

  size_t count() const { return starts.size() - 1; }
  SparseLine operator[](size_t i) const {
    return {{indices + starts[i], starts[i + 1] - starts[i]}, values + starts[i], starts[i]};
  }
};

class SparseMatrix {
 public:
  // Checks the starts and the indices. The host's arrays are read in place.
  SparseMatrix(size_t row_count, size_t column_count, SparseLines lines, bool lines_are_rows);

  size_t cells() const { return (is_by_row_ ? by_row_ : by_column_).starts.back(); }
  // The form that was not given is made when it is first asked for.
  const SparseLines& by_row() const { return is_by_row_ ? by_row_ : transposed(); }
  const SparseLines& by_column() const { return is_by_row_ ? transposed() : by_column_; }

  // A copy of some rows, with the `extra` columns, which have a value for each.
  std::shared_ptr<const SparseMatrix> copy(const std::vector<u32>& picked,
                                           const std::vector<Numbers>& extra) const;

  const size_t rows, columns;

 private:
  const SparseLines& transposed() const;

  const bool is_by_row_;
  mutable SparseLines by_row_, by_column_;
  mutable std::once_flag once_;
};

// Calls visit(i, k) wherever rows[i] == indices[k]. Both are ascending. The time is that of a pass
// over the shorter list, times the logarithm of how much longer the other is.
template <class Visit>
void for_each_match(Span<const u32> rows, Span<const u32> indices, Visit visit) {
  const bool rows_lead = rows.size < indices.size;
  const Span<const u32> few = rows_lead ? rows : indices, many = rows_lead ? indices : rows;
  const u32* from = many.data;
  for (size_t i = 0; i < few.size && from < many.end(); ++i) {
    size_t reach = 4;
    const size_t left = static_cast<size_t>(many.end() - from);
    while (reach < left && from[reach] < few[i]) reach *= 4;
    for (size_t size = std::min(reach + 1, left); size > 1; size -= size / 2)
      from += from[size / 2] <= few[i] ? size / 2 : 0;
    if (*from != few[i]) continue;
    const size_t k = static_cast<size_t>(from - many.data);
    rows_lead ? visit(i, k) : visit(k, i);
  }
}

}  // namespace vectorforge
