// Trees of modest size, compiled for predicting many rows.
//
// Each distinct test is applied once to a block of rows, and gives a bit for each. A few logical
// operations then take all of the block through a split, which is many times faster than following
// each row's path.
#pragma once

#include "split_tests.hpp"

namespace vectorforge {

class CompiledTrees {
 public:
  // The leaves of a small tree can be numbered in a byte.
  static bool is_small(const FlatTree& tree) { return tree.leaf_count() <= 256; }

  // Nothing if a tree is too large.
  static std::optional<CompiledTrees> compile(Span<const FlatTree> trees);

  // Whether that many rows are quicker this way than along their paths.
  bool pays_for(size_t rows) const;

  const SplitTests& tests() const { return tests_; }
  // Applies every test to a block of rows.
  RowSet* apply_tests(const GridReader& reader, size_t first, size_t count, const Kernels& kernels,
                      Buffer<RowSet>& sets) const;

  bool are_all_small() const { return large_splits_ == 0; }

  // Writes the number of the leaf of each of kSetRows rows in a small tree, given the results of
  // the tests.
  void descend(size_t tree, const RowSet* sets, const Kernels& kernels, u8* leaves) const {
    const Tree& own = trees_[tree];
    own.is_full ? kernels.descend_full(levels_.data() + own.first_split, own.depth, sets, leaves)
                : kernels.descend({splits_.data() + own.first_split, own.splits}, sets, leaves);
  }
  // The same for a tree of any size.
  void descend(size_t tree, const RowSet* sets, const Kernels& kernels, Buffer<RowSet>& scratch,
               u32* leaves) const;
  // The nodes and the values of a tree's leaves, by those numbers.
  const u32* nodes(size_t tree) const { return &nodes_[trees_[tree].first_leaf]; }
  const double* values(size_t tree) const { return &values_[trees_[tree].first_leaf]; }
  // The positions of a tree's tests.
  std::vector<u32> tests_of(size_t tree) const;

 private:
  // A full tree is much the quickest to descend, so a shallow tree is made one: splits that send
  // every row left take the place of its early leaves.
  struct Tree {
    size_t first_split, first_leaf, splits, depth;
    bool is_full;
  };

  void add_full_tree(const FlatTree& tree, const u32* tests);
  void add_other_tree(const FlatTree& tree, const u32* tests);

  SplitTests tests_;
  std::vector<Tree> trees_;
  std::vector<u32> levels_;       // the tests of the full trees
  std::vector<SetSplit> splits_;  // of the others
  std::vector<u32> nodes_;
  Numbers values_;
  size_t large_splits_ = 0;  // how many of `splits_` are of trees that are not small
  double path_cost_ = 0;     // of one row, in about nanoseconds
};

}  // namespace vectorforge
