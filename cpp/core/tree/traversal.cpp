#include "traversal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kRowsInFlight = 64, kBlockRows = 1000;

// The kinds of value that a traversal step can handle, from the fastest case to the slowest.
enum class Handles { adjacent_numbers, numbers, missing_values, levels };

// All rows take one step before any takes the next. The steps of a round do not depend on each
// other, so their loads overlap, and no branch depends on the data. Every few rounds, the rows that
// have arrived drop out. Returns false if it may have met a missing value that `kHandles` does not
// cover.
template <Handles kHandles, bool kIsLarge>
bool descend(const FlatTree& tree, const Grid grid, size_t count, u32* leaves) {
  const FlatNode* at[kRowsInFlight];
  const char* rows[kRowsInFlight];
  u32 slots[kRowsInFlight];
  for (u32 k = 0; k < count; ++k) at[k] = tree.nodes.data(), rows[k] = grid.row(k), slots[k] = k;
  const Grid cells{nullptr, 0, kHandles == Handles::adjacent_numbers ? 8 : grid.column_stride};
  const auto step = [&](size_t k) {
    const FlatNode* node = at[k];
    const double x = cells.at(rows[k], node->feature());
    u32 right = x > node->value;
    if (kHandles == Handles::missing_values) right = node->number_goes_right(x);
    if (kHandles == Handles::levels) right = tree.goes_right(*node, x);
    const u32 left_step = node->code & FlatNode::split, right_step = node->link;
    at[k] = node + (left_step + (right_step - left_step) * right);
    // A large tree is far from the cache, and this node is not needed until the next round.
    if (kIsLarge) __builtin_prefetch(at[k]);
    return x;
  };

  double seen[2] = {};  // sums of the values read, which a missing value turns to NaN
  for (size_t depth = 0, rounds = 10; count > 0; depth += rounds, rounds = 4) {
    for (size_t round = std::min(rounds, tree.depth - depth); round > 0; --round) {
      size_t k = 0;
      for (; k + 4 <= count; k += 4) {
        seen[0] += step(k) + step(k + 1);
        seen[1] += step(k + 2) + step(k + 3);
      }
      for (; k < count; ++k) seen[0] += step(k);
    }
    size_t kept = 0;
    for (size_t k = 0; k < count; ++k)
      leaves[slots[k]] = static_cast<u32>(at[k] - tree.nodes.data());
    for (size_t k = 0; depth + rounds < tree.depth && k < count; ++k) {
      const FlatNode* node = at[k];
      at[kept] = node, rows[kept] = rows[k], slots[kept] = slots[k];
      kept += !node->is_leaf();
    }
    count = kept;
  }
  return kHandles >= Handles::missing_values || !std::isnan(seen[0] + seen[1]);
}

// Short rows are fetched whole and in order, which memory does far faster than piecemeal.
void prefetch_rows(const Grid& grid, size_t count) {
  if (grid.column_stride != 8 || grid.row_stride <= 0 || grid.row_stride > 512) return;
  // These are real loads, since prefetch instructions do not trigger the hardware prefetcher.
  for (const char *line = grid.data, *end = grid.row(count - 1); line < end; line += 64) {
    static_cast<void>(*static_cast<const volatile char*>(line));
  }
}

template <bool kIsLarge>
void descend_all(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves,
                 bool rows_are_cached) {
  auto quickest = tree.has_levels           ? descend<Handles::levels, kIsLarge>
                  : grid.column_stride == 8 ? descend<Handles::adjacent_numbers, kIsLarge>
                                            : descend<Handles::numbers, kIsLarge>;
  for (size_t first = 0; first < count; first += kRowsInFlight) {
    const Grid rows = grid.from_row(first);
    const size_t size = std::min(kRowsInFlight, count - first);
    if (!rows_are_cached) prefetch_rows(rows, size);
    if (quickest(tree, rows, size, leaves + first)) continue;
    quickest = descend<Handles::missing_values, kIsLarge>;
    quickest(tree, rows, size, leaves + first);
  }
}

}  // namespace

GridReader::GridReader(const Table& table, const std::vector<u32>& used_features)
    : table_(&table), used_{used_features.data(), used_features.size()} {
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
  double* cells = copy.reserve(height * table_->columns.size());
  for (const u32 j : used_) table_->columns[j].read(first, count, cells + j * height);
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * height)};
}

Grid GridReader::pick(Span<const u32> rows, Buffer<double>& copy) const {
  double* cells = copy.reserve(rows.size * table_->columns.size());
  for (const u32 j : used_) {
    for (size_t i = 0; i < rows.size; ++i)
      cells[j * rows.size + i] = table_->columns[j].at(rows[i]);
  }
  return {reinterpret_cast<const char*>(cells), 8, static_cast<std::ptrdiff_t>(8 * rows.size)};
}

std::vector<u32> used_features(Span<const FlatTree> trees, size_t features) {
  std::vector<u8> is_used(features);
  std::vector<u32> used;
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) is_used[node.feature()] = 1;
    if (std::count(is_used.begin(), is_used.end(), 0) == 0) break;
  }
  for (u32 j = 0; j < features; ++j) {
    if (is_used[j]) used.push_back(j);
  }
  return used;
}

void find_leaves(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves,
                 bool rows_are_cached) {
  (tree.nodes.size() > 2048 ? descend_all<true> : descend_all<false>)(tree, grid, count, leaves,
                                                                      rows_are_cached);
}

void find_leaves(const FlatTree& tree, const Table& table, u32* leaves, Worker& worker) {
  const std::vector<u32> used = used_features({&tree, 1}, table.columns.size());
  const GridReader reader(table, used);
  std::vector<Buffer<double>> cells(worker.pool.size());
  worker.pool.for_each(
      worker, divide_up(table.rows, kBlockRows), [&](Worker& helper, size_t block) {
        const size_t first = block * kBlockRows, count = std::min(kBlockRows, table.rows - first);
        find_leaves(tree, reader.read(first, count, cells[helper.index]), count, leaves + first);
        helper.tick(16 * count);
      });
}

std::vector<u32> find_leaves(const FlatTree& tree, const Table& table, Span<const u32> rows,
                             Worker& worker) {
  const std::vector<u32> used = used_features({&tree, 1}, table.columns.size());
  const GridReader reader(table, used);
  Buffer<double> cells;
  std::vector<u32> leaves(rows.size);
  for (size_t first = 0; first < rows.size; first += kBlockRows) {
    const Span<const u32> block = rows.after(first).first(std::min(kBlockRows, rows.size - first));
    find_leaves(tree, reader.pick(block, cells), block.size, &leaves[first]);
    worker.tick(16 * block.size);
  }
  return leaves;
}

}  // namespace vectorforge
