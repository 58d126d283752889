// A split that a planning search has in mind, and how it becomes one that the builder takes.
#pragma once

#include "../partitioner.hpp"

namespace vectorforge {

struct PlannedSplit {
  u32 feature = 0;
  Cut cut;
  // For categories, the ranks on each side, in any order. Rank 0 is a missing value.
  std::vector<u32> left{}, right{};

  // It lacks what `measure_split` adds. A subset is put in the arena.
  Split for_builder(Arena& arena) const;
};

// Fills in a split's gain and its heavier side, by fitting leaves to the node and to both sides.
// Returns the weight of the lighter one.
double measure_split(const BuildContext& context, const IndexView& view, Splitter& splitter,
                     Split& split);

}  // namespace vectorforge
