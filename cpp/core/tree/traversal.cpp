#include "traversal.hpp"

#include <utility>

namespace vectorforge {

namespace {

constexpr size_t kRowsInFlight = 256, kBlockRows = 1000;

// The last few rows of a flight wait for memory, so flights are as long as the cache allows.
size_t flight_rows(const Grid& grid, bool is_large) {
  const size_t row_bytes = static_cast<size_t>(std::abs(grid.row_stride)) + 1;
  return is_large ? std::clamp<size_t>(32768 / row_bytes / 4 * 4, 64, kRowsInFlight) : 64;
}

// The kinds of value that a traversal step can handle, from the fastest case to the slowest.
enum class Handles { adjacent_numbers, numbers, missing_values, levels, surrogates };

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
    if (kHandles == Handles::surrogates)
      right = tree.row_goes_right(*node, [&](u32 feature) { return cells.at(rows[k], feature); });
    // A right step is never shorter than the left one, and is 0 only at a leaf.
    at[k] = node + std::max(node->code & FlatNode::split, node->link & (0 - right));
    // A large tree is far from the cache, and this node is not needed until the next round.
    if (kIsLarge) __builtin_prefetch(at[k]);
    return x;
  };

  double seen[2] = {};  // sums of the values read, which a missing value turns to NaN
  for (size_t depth = 0, rounds = 10; count > 0; depth += rounds, rounds = 3) {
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
  const auto complete = tree.surrogates.empty() ? descend<Handles::missing_values, kIsLarge>
                                                : descend<Handles::surrogates, kIsLarge>;
  if (tree.has_levels && !tree.surrogates.empty()) quickest = complete;
  const size_t flight = flight_rows(grid, kIsLarge);
  for (size_t first = 0; first < count; first += flight) {
    const Grid rows = grid.from_row(first);
    const size_t size = std::min(flight, count - first);
    if (!rows_are_cached) prefetch_rows(rows, size);
    if (quickest(tree, rows, size, leaves + first)) continue;
    quickest = complete;
    quickest(tree, rows, size, leaves + first);
  }
}

// A sparse row nearly always has a zero, and so goes left, to the next node in memory. A branch on
// that is predicted well, and the processor runs many nodes ahead.
u32 follow_path(const FlatTree& tree, const char* row) {
  const Grid cells{nullptr, 0, sizeof(double)};
  const FlatNode* node = tree.nodes.data();
  while (!node->is_leaf()) {
    const double x = cells.at(row, node->feature());
    if (__builtin_expect(x <= node->value, 1)) {
      ++node;
    } else {
      node += node->number_goes_right(x) ? node->link : 1;
    }
  }
  return static_cast<u32>(node - tree.nodes.data());
}

}  // namespace

std::vector<u32> used_features(Span<const FlatTree> trees, size_t features) {
  std::vector<u8> is_used(features);
  std::vector<u32> used;
  size_t unused = features;
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) unused -= !std::exchange(is_used[node.feature()], 1);
    for (const Surrogates& listed : tree.surrogates) {
      for (const Surrogate& each : listed) unused -= !std::exchange(is_used[each.feature], 1);
    }
    if (unused == 0) break;
  }
  for (u32 j = 0; j < features; ++j) {
    if (is_used[j]) used.push_back(j);
  }
  return used;
}

void find_leaves(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves,
                 bool rows_are_cached) {
  if (grid.is_sparse && tree.depth > 16 && tree.surrogates.empty()) {
    for (size_t i = 0; i < count; ++i) leaves[i] = follow_path(tree, grid.row(i));
    return;
  }
  (tree.nodes.size() > 2048 ? descend_all<true> : descend_all<false>)(tree, grid, count, leaves,
                                                                      rows_are_cached);
}

// As in `descend`, but it is the trees that take their steps together.
void find_leaves(Span<const FlatTree> trees, const Grid& grid, u32* leaves) {
  const FlatNode* at[kTreesInFlight];
  u32 slots[kTreesInFlight];
  for (u32 k = 0; k < trees.size; ++k) at[k] = trees[k].nodes.data(), slots[k] = k;
  for (size_t count = trees.size, kept = 0; count > 0; count = std::exchange(kept, 0)) {
    for (size_t k = 0; k < count; ++k) {
      const FlatNode* node = at[k];
      const u32 slot = slots[k], left_step = node->code & FlatNode::split;
      const u32 right = trees[slot].row_goes_right(
          *node, [&](u32 feature) { return grid.at(grid.data, feature); });
      leaves[slot] = static_cast<u32>(node - trees[slot].nodes.data());
      at[kept] = node + (left_step + (node->link - left_step) * right), slots[kept] = slot;
      kept += left_step;
    }
  }
}

void find_leaves(const FlatTree& tree, const Table& table, u32* leaves, Worker& worker) {
  const std::vector<u32> used = used_features({&tree, 1}, table.width());
  const GridReader reader(table, used);
  const size_t step = reader.block_rows(kBlockRows);
  std::vector<GridCopy> cells(worker.pool.size());
  worker.pool.for_each(worker, divide_up(table.rows, step), [&](Worker& helper, size_t block) {
    const size_t first = block * step, count = std::min(step, table.rows - first);
    find_leaves(tree, reader.read(first, count, cells[helper.index]), count, leaves + first);
    helper.tick(16 * count);
  });
}

std::vector<u32> find_leaves(const FlatTree& tree, const Table& table, Span<const u32> rows,
                             Worker& worker) {
  const std::vector<u32> used = used_features({&tree, 1}, table.width());
  const GridReader reader(table, used);
  const size_t step = reader.block_rows(kBlockRows);
  GridCopy cells;
  std::vector<u32> leaves(rows.size);
  for (size_t first = 0; first < rows.size; first += step) {
    const Span<const u32> block = rows.after(first).first(std::min(step, rows.size - first));
    find_leaves(tree, reader.pick(block, cells), block.size, &leaves[first]);
    worker.tick(16 * block.size);
  }
  return leaves;
}

}  // namespace vectorforge
