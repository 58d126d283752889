#pragma once

#include "splitter.hpp"

namespace vectorforge {

// Applies a split to a node's rows, and completes its rule from what the rows hold.
class Partitioner {
 public:
  // Reorders the view's rows in place, and returns the views of the left and right child.
  // The rule's threshold is only there after `finish`.
  std::pair<IndexView, IndexView> partition(const BuildContext& context, const IndexView& view,
                                            const Split& split, const Splitter& splitter,
                                            Rule& rule);

  void finish();

 private:
  // The two values lie anywhere in the user's table, so they are fetched many at a time.
  struct Gap {
    Rule* rule;
    const Column* column;
    size_t row_below, row_above;
  };
  Partition by_subset(const BuildContext& context, const IndexView& view, const Split& split);

  Buffer<u32> ranks_, spare_;
  Buffer<u8> sides_;
  std::vector<Gap> gaps_;
};

// Halfway between two neighbouring values if that separates them, and else the lower one.
double threshold_between(double below, double above);

}  // namespace vectorforge
