// A cache optimisation: growing a subtree on a compact copy of its rows.
#pragma once

#include "splitter.hpp"

namespace vectorforge {

// Deep in a tree, a node's rows lie far apart, and each costs a cache miss at every level. So once
// a subtree's rows fit in the cache, their ranks, targets and weights are put side by side, once
// for the whole subtree. It is then grown over an index view of that copy. A long table is copied
// twice: for the last-level cache, and from there for the second-level one.
class Renumbering {
 public:
  static constexpr size_t kLevels = 2;

  // The most rows that a subtree may have to be renumbered out of `rows`, which are those of the
  // table or of an earlier copy. It is 0 if renumbering would not pay.
  static size_t row_limit(const TrainingSet& data, const TreeOptions& options, size_t rows,
                          size_t parts);

  // Copies the view's rows, points the view at their new numbers, and returns a context for the
  // copy.
  BuildContext renumber(const BuildContext& context, IndexView& view);

 private:
  Buffer<u32> ranks_, class_of_, table_rows_;
  Buffer<double> values_;
  Sample sample_;
};

}  // namespace vectorforge
