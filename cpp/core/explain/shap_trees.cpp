#include "shap_trees.hpp"

#include "../model/prediction.hpp"
#include "../tree/statistics.hpp"

namespace vectorforge {

std::vector<OutputTree> ShapTreeMaker::for_number(const FlatTree& tree, size_t output) {
  leaves_.clear();
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    if (tree.nodes[i].is_leaf())
      leaves_.push_back({static_cast<u32>(output), i, tree.nodes[i].value});
  }
  std::vector<OutputTree> trees;
  trees.push_back(make(tree, node_weights(tree), {leaves_.data(), leaves_.size()}));
  return trees;
}

std::vector<OutputTree> ShapTreeMaker::for_vectors(const FlatTree& tree, size_t least) {
  leaves_.clear();
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    if (!tree.nodes[i].is_leaf()) continue;
    for_each_output(tree, tree.nodes[i], [&](u32 output, double value) {
      if (output >= least) leaves_.push_back({output, i, value});
    });
  }
  std::stable_sort(leaves_.begin(), leaves_.end(),
                   [](const Leaf& a, const Leaf& b) { return a.output < b.output; });
  const Numbers weights = node_weights(tree);
  std::vector<OutputTree> trees;
  for (size_t first = 0, end = 0; first < leaves_.size(); first = end) {
    while (end < leaves_.size() && leaves_[end].output == leaves_[first].output) ++end;
    trees.push_back(make(tree, weights, {&leaves_[first], end - first}));
  }
  return trees;
}

OutputTree ShapTreeMaker::make(const FlatTree& tree, const Numbers& weights,
                               Span<const Leaf> leaves) {
  OutputTree result{leaves[0].output};
  std::vector<ShapSplit>& splits = result.splits;
  splits.reserve(leaves.size - 1);
  size_t features = 0;
  for (u32 node = 0, end = static_cast<u32>(tree.nodes.size());;) {
    const FlatNode& own = tree.nodes[node];
    const bool adds = leaves.size > 0 && leaves[0].node < end;
    if (adds && !own.is_leaf()) {
      const u32 earlier = std::exchange(latest_[own.feature()], static_cast<u32>(path_.size() + 1));
      double earlier_share = 1;
      if (earlier) {
        const Step& step = path_[earlier - 1];
        earlier_share = splits[step.split].earlier_share * splits[step.split].shares[step.side];
      }
      result.most_features = std::max(result.most_features, features += !earlier);
      path_.push_back({splits.size(), end, 0});
      splits.push_back(
          {{weights[node + 1] / weights[node], weights[node + own.link] / weights[node]},
           {},
           earlier_share,
           earlier,
           own.feature(),
           node,
           {}});
      end = node++ + own.link;
      continue;
    }

    const double value = adds ? leaves[0].value * scale_ : 0;
    if (adds) result.mean += value * (weights[node] / weights[0]), leaves = leaves.after(1);
    if (path_.empty()) return result;
    ShapSplit& parent = splits[path_.back().split];
    parent.has_leaf[path_.back().side] = true, parent.values[path_.back().side] = value;
    while (path_.back().side == 1) {
      const ShapSplit& finished = splits[path_.back().split];
      latest_[finished.feature] = finished.earlier, features -= !finished.earlier;
      path_.pop_back();
      if (path_.empty()) return result;
    }
    path_.back().side = 1, node = end, end = path_.back().end;
  }
}

}  // namespace vectorforge
