// The stored cells that a node has in each feature of a sparse table.
#pragma once

#include "../../data/sparse_ranks.hpp"

namespace vectorforge {

// One worker's index of one node. A large node walks down the columns that it draws. A small one,
// or one that draws many, gathers the cells of its rows once, and finds most columns empty.
class SparseCells {
 public:
  // The rows must be ascending. `features` is about how many will be asked for.
  void start(const SparseRanks& ranks, Span<const u32> rows, size_t features);

  // Writes keyed(rank, position) for each of the feature's cells that is not 0, and returns their
  // number. `items` needs room for one more than the node's rows.
  size_t read(size_t feature, u64* items) {
    if (!is_gathered_) return read_column(feature, items);
    const Run run = runs_[feature];
    std::copy_n(gathered_.data() + run.end - run.size, run.size, items);
    return run.size;
  }

 private:
  struct Run {
    size_t end = 0, size = 0;
  };

  void gather();
  size_t read_column(size_t feature, u64* items) const;

  const SparseRanks* ranks_ = nullptr;
  Span<const u32> rows_;
  bool is_gathered_ = false;
  std::vector<Run> runs_;  // by feature; empty except for those in `present_`
  Span<u32> present_;
  Buffer<u32> present_memory_;
  Buffer<u64> gathered_;
  // A row of the table is in the node if it has the current mark, and its position is then valid.
  std::vector<u8> marks_;
  u8 mark_ = 0;
  std::vector<u32> positions_;
};

}  // namespace vectorforge
