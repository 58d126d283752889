#include "card_cut.hpp"

namespace vectorforge {

namespace {

// Besides one for missing values, and one for unseen labels.
constexpr size_t kMostIntervals = 6;
// A split must explain this much variance of the log-odds, which is about a point to either side.
constexpr double kLeastVariance = 5e-4;

}  // namespace

CardCut::CardCut(const FlatTree& tree) : statistics(tree, false), is_split(tree.nodes.size()) {
  std::vector<u32> open{0};
  for (size_t intervals = 1; !open.empty();) {
    const auto worth = [&](u32 i) {
      const FlatNode& node = tree.nodes[i];
      if (node.is_leaf()) return 0.0;
      const bool parts_gaps = node.has(FlatNode::by_subset) ? statistics.rows[i + node.link] == 0
                                                            : node.value == kInfinity;
      return parts_gaps ? kInfinity : statistics.gain[i] / statistics.weight[0];
    };
    const auto best = std::max_element(open.begin(), open.end(),
                                       [&](u32 a, u32 b) { return worth(a) < worth(b); });
    const u32 i = *best;
    if (worth(i) < kLeastVariance || (worth(i) < kInfinity && ++intervals > kMostIntervals)) break;
    is_split[i] = 1, *best = i + 1, open.push_back(i + tree.nodes[i].link);
  }
  for (std::vector<u32> pending{0}; !pending.empty();) {
    const u32 i = kept.emplace_back(pending.back());
    pending.pop_back();
    if (is_split[i]) pending.insert(pending.end(), {i + tree.nodes[i].link, i + 1});
    if (!is_split[i]) leaves.push_back(i);
  }
}

}  // namespace vectorforge
