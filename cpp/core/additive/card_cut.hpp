// A term's tree with only the splits of highest gain, which are a scorecard's intervals.
#pragma once

#include "../tree/statistics.hpp"

namespace vectorforge {

struct CardCut {
  explicit CardCut(const FlatTree& tree);

  // The position among `leaves` of the one that has this node of the whole tree.
  size_t interval_of(u32 node) const {
    return static_cast<size_t>(std::upper_bound(leaves.begin(), leaves.end(), node) -
                               leaves.begin()) -
           1;
  }

  const NodeStatistics statistics;
  std::vector<u8> is_split;
  std::vector<u32> kept, leaves;  // in preorder
};

}  // namespace vectorforge
