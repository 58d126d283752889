#include "traversal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kRowsInFlight = 128;

// All rows take one step before any takes the next. The steps of a round do not depend on each
// other, so their loads overlap, and no branch depends on the data.
template <bool HasLevels>
void descend(const FlatTree& tree, const Grid grid, size_t count, u32* leaves) {
  const FlatNode* nodes = tree.nodes.data();
  u32 moving[kRowsInFlight];
  for (u32 row = 0; row < count; ++row) moving[row] = row, leaves[row] = 0;
  while (count > 0) {
    size_t kept = 0;
    for (size_t k = 0; k < count; ++k) {
      const u32 row = moving[k], at = leaves[row];
      const FlatNode& node = nodes[at];
      const double x = grid.at(grid.row(row), node.feature());
      u32 right;
      if (HasLevels || __builtin_expect(std::isnan(x), 0)) {
        right = tree.goes_right(node, x);
      } else {
        right = x > node.value;
      }
      leaves[row] = at + 1 + ((node.link - 1) & -right);
      moving[kept] = row;
      kept += ~node.code >> right & 1;
    }
    count = kept;
  }
}

}  // namespace

GridReader::GridReader(const Table& table, const std::vector<u32>& used_features)
    : table_(table), used_(used_features) {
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

Grid GridReader::read(size_t first, size_t count, Buffer<double>& copy) const {
  if (in_place_) return whole_.from_row(first);
  // An odd number of cache lines keeps the columns from evicting each other.
  const size_t height = count < 8 ? count : (divide_up(count, 8) | 1) * 8;
  double* cells = copy.reserve(height * table_.columns.size());
  for (const u32 j : used_) table_.columns[j].read(first, count, cells + j * height);
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * height)};
}

Grid GridReader::pick(Span<const u32> rows, Buffer<double>& copy) const {
  double* cells = copy.reserve(rows.size * table_.columns.size());
  for (const u32 j : used_) {
    for (size_t i = 0; i < rows.size; ++i) cells[j * rows.size + i] = table_.columns[j].at(rows[i]);
  }
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * rows.size)};
}

std::vector<u32> used_features(Span<const FlatTree> trees, size_t features) {
  std::vector<u8> is_used(features + 1);
  std::vector<u32> used;
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) is_used[node.is_leaf() ? features : node.feature()] = 1;
    if (std::count(is_used.begin(), is_used.end(), 0) == 0) break;
  }
  for (u32 j = 0; j < features; ++j) {
    if (is_used[j]) used.push_back(j);
  }
  return used;
}

void find_leaves(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves) {
  if (tree.nodes.size() == 1) return void(std::fill_n(leaves, count, 0u));
  for (size_t first = 0; first < count; first += kRowsInFlight) {
    (tree.has_levels ? descend<true> : descend<false>)(tree, grid.from_row(first),
                                                       std::min(kRowsInFlight, count - first),
                                                       leaves + first);
  }
}

}  // namespace vectorforge
