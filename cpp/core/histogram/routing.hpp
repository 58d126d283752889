// Adding a finished tree to the scores of rows that it was not grown on.
#pragma once

#include "../tree/flat_tree.hpp"
#include "bins.hpp"

namespace vectorforge {

// For all rows of any table, given a tree for each output.
void add_round(const std::vector<FlatTree>& trees, const Table& table, const Objective& objective,
               ScoredRows& rows, Worker& worker);

// For some rows of the training table, which must be ascending if it is sparse. Partitioning them
// by their bins reads far less memory than the table itself would take, and finds the same leaves.
// One worker uses a router at a time.
class Router {
 public:
  void add_tree(const FlatTree& tree, const TrainingSet& data, const BinnedTable& bins,
                Span<const u32> rows, const Objective& objective, double* scores);

 private:
  struct Pending {
    const FlatNode* node;
    Span<u32> rows;
  };

  size_t partition(const FlatTree& tree, const FlatNode& node, const TrainingSet& data,
                   const BinnedTable& bins, Span<u32> rows);

  Buffer<u32> rows_, spare_, bins_;
  Buffer<u8> sides_;
  std::vector<Pending> pending_;
};

}  // namespace vectorforge
