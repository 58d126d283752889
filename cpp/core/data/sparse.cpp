#include "sparse.hpp"

#include "../support/buffer.hpp"

#include <numeric>

namespace vectorforge {

namespace {

struct OwnCells {
  Buffer<u32> indices;
  Buffer<double> values;
};

// Gives the lines memory of their own, for as many cells as their starts say.
OwnCells& allocate(SparseLines& lines) {
  const auto cells = std::make_shared<OwnCells>();
  lines.indices = cells->indices.reserve(lines.starts.back());
  lines.values = cells->values.reserve(lines.starts.back());
  lines.owner = cells;
  return *cells;
}

bool is_valid(const SparseLines& lines, size_t count, size_t length) {
  const std::vector<size_t>& starts = lines.starts;
  if (starts.size() != count + 1 || starts[0] != 0 || !std::is_sorted(starts.begin(), starts.end()))
    return false;
  for (size_t i = 0; i < count; ++i) {
    const Span<const u32> indices = lines[i].indices;
    bool is_bad = indices.size > 0 && indices[indices.size - 1] >= length;
    for (size_t k = 1; k < indices.size; ++k) is_bad |= indices[k] <= indices[k - 1];
    if (is_bad) return false;
  }
  return true;
}

}  // namespace

SparseMatrix::SparseMatrix(size_t row_count, size_t column_count, SparseLines lines,
                           bool lines_are_rows)
    : rows(row_count), columns(column_count), is_by_row_(lines_are_rows) {
  if (!is_valid(lines, is_by_row_ ? rows : columns, is_by_row_ ? columns : rows)) {
    throw InputError("X is a sparse matrix whose indices are out of range or out of order");
  }
  (is_by_row_ ? by_row_ : by_column_) = std::move(lines);
}

const SparseLines& SparseMatrix::transposed() const {
  const SparseLines& given = is_by_row_ ? by_row_ : by_column_;
  SparseLines& made = is_by_row_ ? by_column_ : by_row_;
  std::call_once(once_, [&] {
    made.starts.assign((is_by_row_ ? columns : rows) + 1, 0);
    for (const u32 index : Span<const u32>{given.indices, cells()}) ++made.starts[index + 1];
    std::partial_sum(made.starts.begin(), made.starts.end(), made.starts.begin());
    OwnCells& out = allocate(made);
    std::vector<size_t> next = made.starts;
    for (u32 i = 0; i < given.count(); ++i) {
      for (size_t k = given.starts[i]; k < given.starts[i + 1]; ++k) {
        const size_t place = next[given.indices[k]]++;
        out.indices[place] = i, out.values[place] = given.values[k];
      }
    }
  });
  return made;
}

std::shared_ptr<const SparseMatrix> SparseMatrix::copy(const std::vector<u32>& picked,
                                                       const std::vector<Numbers>& extra) const {
  const SparseLines& all = by_row();
  SparseLines lines{{0}};
  for (const u32 row : picked)
    lines.starts.push_back(lines.starts.back() + all[row].indices.size + extra.size());
  OwnCells& out = allocate(lines);
  for (size_t i = 0; i < picked.size(); ++i) {
    const SparseLine row = all[picked[i]];
    const size_t first = lines.starts[i], size = row.indices.size;
    std::copy_n(row.indices.data, size, out.indices.data() + first);
    std::copy_n(row.values, size, out.values.data() + first);
    for (size_t k = 0; k < extra.size(); ++k) {
      out.indices[first + size + k] = static_cast<u32>(columns + k);
      out.values[first + size + k] = extra[k][i];
    }
  }
  return std::make_shared<const SparseMatrix>(picked.size(), columns + extra.size(),
                                              std::move(lines), true);
}

}  // namespace vectorforge
