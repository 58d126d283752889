#include "grid.hpp"

namespace vectorforge {

GridReader::GridReader(const Table& table, const std::vector<u32>& used_features)
    : table_(&table), used_{used_features.data(), used_features.size()} {
  if (table.sparse) {
    sparse_ = &table.sparse->by_row(), in_place_ = false;
    return;
  }
  const auto address = [&](size_t j) {
    return reinterpret_cast<std::intptr_t>(table.columns[j].data);
  };
  const std::ptrdiff_t step = table.columns.size() > 1 ? address(1) - address(0) : 0;
  whole_ = {table.columns[0].address(0), table.columns[0].stride, step};
  for (size_t j = 0; j < table.columns.size() && in_place_; ++j) {
    const Column& column = table.columns[j];
    in_place_ = column.storage == Storage::float64 && column.stride == whole_.row_stride &&
                (j == 0 || address(j) - address(j - 1) == step);
  }
}

void GridReader::replace(u32 feature, const double* values, size_t step) {
  replacements_.push_back({feature, values, step}), in_place_ = false;
}

size_t GridReader::block_rows(size_t wanted) const {
  return sparse_ ? std::clamp<size_t>((size_t{1} << 16) / table_->width(), 1, wanted) : wanted;
}

template <class RowAt>
Grid GridReader::scatter(size_t count, RowAt row_at, GridCopy& copy) const {
  const size_t width = table_->width();
  if (count * width > copy.zeroed) {
    std::fill_n(copy.cells.reserve(count * width), copy.zeroed = count * width, 0.0);
  } else {
    for (const size_t place : copy.written) copy.cells[place] = 0;
  }
  copy.written.clear();
  for (size_t i = 0; i < count; ++i) {
    const SparseLine row = (*sparse_)[row_at(i)];
    for (size_t k = 0; k < row.indices.size; ++k)
      copy.cells[copy.written.emplace_back(i * width + row.indices[k])] = row.values[k];
    for (const auto& [j, values, step] : replacements_)
      copy.cells[copy.written.emplace_back(i * width + j)] = values[row_at(i) * step];
  }
  return {reinterpret_cast<const char*>(copy.cells.data()), static_cast<std::ptrdiff_t>(8 * width),
          8, true};
}

Grid GridReader::read(size_t first, size_t count, GridCopy& copy) const {
  if (in_place_) return whole_.from_row(first);
  if (sparse_) return scatter(count, [=](size_t i) { return first + i; }, copy);
  // An odd number of cache lines keeps the columns from evicting each other.
  const size_t height = count < 8 ? count : (divide_up(count, 8) | 1) * 8;
  double* cells = copy.cells.reserve(height * table_->columns.size());
  for (const u32 j : used_) read_column(j, first, count, cells + j * height);
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * height)};
}

void GridReader::read_column(size_t feature, size_t first, size_t count, double* out) const {
  for (const auto& [j, values, step] : replacements_) {
    if (j == feature)
      return number_column(values, static_cast<std::ptrdiff_t>(8 * step)).read(first, count, out);
  }
  if (table_) return table_->columns[feature].read(first, count, out);
  for (size_t i = 0; i < count; ++i) out[i] = whole_.at(whole_.row(first + i), feature);
}

double GridReader::cell(size_t row, size_t feature) const {
  double value;
  return read_column(feature, row, 1, &value), value;
}

Grid GridReader::pick(Span<const u32> rows, GridCopy& copy) const {
  if (sparse_) return scatter(rows.size, [=](size_t i) { return rows[i]; }, copy);
  double* cells = copy.cells.reserve(rows.size * table_->columns.size());
  for (const u32 j : used_) {
    for (size_t i = 0; i < rows.size; ++i)
      cells[j * rows.size + i] = table_->columns[j].at(rows[i]);
  }
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * rows.size)};
}

}  // namespace vectorforge
