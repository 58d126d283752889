#pragma once

#include "splitter.hpp"

namespace vectorforge {

// Deep in a tree, a node's rows lie far apart, and each costs a cache miss at every level. So once
// a subtree's rows fit in the cache, their ranks, targets and weights are put side by side, once
// for the whole subtree. It is then grown over an index view of that copy.
class Renumbering {
 public:
  // The most rows in a subtree that is worth it, or 0.
  static size_t row_limit(const TrainingSet& data, const TreeOptions& options, size_t parts);

  // Changes the view to the same rows under their new numbers, and returns what they refer to.
  BuildContext renumber(const BuildContext& context, IndexView& view);

 private:
  Buffer<u32> ranks_, class_of_;
  Buffer<double> values_;
  Sample sample_;
};

}  // namespace vectorforge
