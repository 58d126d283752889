// Partitioning a node's rows between its children.
#pragma once

#include "splitter.hpp"

namespace vectorforge {

// Applies a split to a node's rows, and completes its rule from what the rows hold.
class Partitioner {
 public:
  // Reorders the view's rows in place, and returns the views of the left and right child. The
  // rule's threshold may not be set until `finish` is called.
  std::pair<IndexView, IndexView> partition(const BuildContext& context, const IndexView& view,
                                            const Split& split, const Splitter& splitter,
                                            Rule& rule);

  void finish();

 private:
  // A threshold that is still to be computed from the values of two rows. Those values lie anywhere
  // in the user's table, so they are fetched in batches.
  struct Gap {
    Rule* rule;
    const Column* column;
    size_t row_below, row_above;
  };
  const u8* subset_sides(const BuildContext& context, const Rule& rule);
  Partition move_rows(const BuildContext& context, const IndexView& view, const Split& split,
                      const Splitter& splitter);

  Buffer<u32> ranks_, spare_;
  Buffer<u8> sides_;
  std::vector<Gap> gaps_;
};

// Halfway between two neighbouring values if that separates them, and else the lower one.
double threshold_between(double below, double above);

}  // namespace vectorforge
