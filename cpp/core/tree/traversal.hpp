// Tree traversal: finding the leaf of each row.
#pragma once

#include "../support/thread_pool.hpp"
#include "flat_tree.hpp"
#include "grid.hpp"

namespace vectorforge {

// The features that the trees read, ascending. Feature 0 is always included, because traversal
// reads it at a leaf.
std::vector<u32> used_features(Span<const FlatTree> trees, size_t features);

// The node at which each of the grid's first `count` rows ends.
void find_leaves(const FlatTree& tree, const Grid& grid, size_t count, u32* leaves,
                 bool rows_are_cached = false);

// The node at which the grid's first row ends, in each of up to kTreesInFlight trees.
inline constexpr size_t kTreesInFlight = 32;
void find_leaves(Span<const FlatTree> trees, const Grid& grid, u32* leaves);

// As the first, for all rows of a table, which are read a block at a time and shared with idle
// workers.
void find_leaves(const FlatTree& tree, const Table& table, u32* leaves, Worker& worker);

// The same for some of its rows.
std::vector<u32> find_leaves(const FlatTree& tree, const Table& table, Span<const u32> rows,
                             Worker& worker);

}  // namespace vectorforge
