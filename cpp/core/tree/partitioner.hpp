#pragma once

#include "splitter.hpp"

namespace vectorforge {

// Applies a split to a node's rows, and completes its rule from what the rows hold.
class Partitioner {
 public:
  // Reorders the view's rows in place, and returns the views of the left and right child.
  std::pair<View, View> divide(const Growth& growth, const View& view, Split& split);

 private:
  Partition by_subset(const Growth& growth, const View& view, const Split& split);

  Buffer<u32> ranks_, spare_;
  Buffer<u8> sides_;
};

// The threshold between two neighbouring values. It is never below `below`, and below `above`.
double threshold_between(double below, double above);

// The views of a split node's children, when the first `left_count` of its rows go left.
std::pair<View, View> child_views(const View& view, const Split& split, size_t left_count,
                                  const TreeOptions& options);

}  // namespace vectorforge
