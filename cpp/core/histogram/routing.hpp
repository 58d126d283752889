// Finding the leaves of rows in a tree that has just been grown.
#pragma once

#include "../tree/flat_tree.hpp"
#include "bins.hpp"

namespace vectorforge {

// Adds a finished tree to the scores of all rows of any table.
void add_tree(const FlatTree& tree, const Table& table, const Objective& objective, double* scores,
              Worker& worker);
// The same, given a tree for each output.
void add_round(const std::vector<FlatTree>& trees, const Table& table, const Objective& objective,
               ScoredRows& rows, Worker& worker);

// A tree's nodes in order of depth.
struct ListedNode {
  Node* node;
  u32 left = 0;                    // the position of its left child, which the right one follows
  u32 first_leaf = 0, leaves = 1;  // of its subtree; they are numbered from the left
};
std::vector<ListedNode> list_nodes(Node& root);

// Takes rows of the training table down a tree by their bins, which are far less memory than their
// values. A row of weight zero had no part in making the bins, and may reach a wrong leaf.
class Router {
 public:
  // The arguments must outlive it.
  Router(const std::vector<ListedNode>& nodes, const TrainingSet& data, const BinnedTable& bins,
         const Kernels& kernels);

  // Writes the number of each row's leaf. The range must start at a multiple of kSetRows.
  void find_leaves(RowRange range, u32* leaves, SumScratch& scratch) const {
    by_sets_ ? descend(range, leaves, scratch) : partition(range, leaves, scratch);
  }

 private:
  // Up to 64 splits on one feature of categories, as a bit of a word for each rank.
  struct Lookup {
    u32 feature;
    size_t splits;
    std::vector<u64> sides;
  };

  size_t ranks_of(size_t feature) const;
  void read(size_t feature, Span<const u32> rows, u32* ranks) const;
  u32 add_test(const Rule& rule, size_t byte_tests);
  // A small tree applies each split to a bit for each row, as compiled trees do.
  void descend(RowRange range, u32* leaves, SumScratch& scratch) const;
  void partition(RowRange range, u32* leaves, SumScratch& scratch) const;

  const std::vector<ListedNode>& nodes_;
  const RankView ranks_;
  const BinnedTable& bins_;
  const Kernels& kernels_;
  const bool by_sets_;
  std::vector<SetSplit> splits_;
  std::vector<ByteTest> tests_;                  // without their columns
  std::vector<u32> features_, feature_of_test_;  // the latter are positions among the former
  std::vector<Lookup> lookups_;                  // their sets follow those of `tests_`
};

}  // namespace vectorforge
