#include "statistics.hpp"

namespace vectorforge {

namespace {

Numbers sum_leaves(const FlatTree& tree, const CompactArray& leaves) {
  Numbers sums(tree.nodes.size());
  for (size_t i = sums.size(), leaf = leaves.size(); i-- > 0;) {
    const FlatNode& node = tree.nodes[i];
    sums[i] = node.is_leaf() ? leaves[--leaf] : sums[i + 1] + sums[i + node.link];
  }
  return sums;
}

}  // namespace

std::vector<u32> node_depths(const FlatTree& tree) {
  std::vector<u32> depths(tree.nodes.size());
  for (size_t i = 0; i < depths.size(); ++i) {
    if (!tree.nodes[i].is_leaf()) depths[i + 1] = depths[i + tree.nodes[i].link] = depths[i] + 1;
  }
  return depths;
}

Numbers node_weights(const FlatTree& tree) { return sum_leaves(tree, tree.leaf_weights); }

NodeStatistics::NodeStatistics(const FlatTree& tree, bool has_classes)
    : rows(sum_leaves(tree, tree.leaf_rows)),
      weight(node_weights(tree)),
      loss(rows.size()),
      gain(rows.size()),
      value(rows.size()),
      depth(node_depths(tree)) {
  for (size_t i = rows.size(), leaves = tree.leaf_count(), splits = leaves - 1; i-- > 0;) {
    const FlatNode& node = tree.nodes[i];
    if (node.is_leaf()) {
      loss[i] = tree.leaf_losses[--leaves], value[i] = node.value;
      continue;
    }
    const size_t left = i + 1, right = i + node.link;
    gain[i] = tree.gains[--splits];
    loss[i] = loss[left] + loss[right] + gain[i];
    const double mean =
        value[left] * (weight[left] / weight[i]) + value[right] * (weight[right] / weight[i]);
    const auto [low, high] = std::minmax(value[left], value[right]);
    value[i] = tree.split_values.empty() ? std::clamp(mean, low, high) : tree.split_values[splits];
  }
  if (!has_classes) return;
  share.resize(rows.size());
  for_each_distribution(tree, [&](size_t i, Span<const LeafEntry> entries) {
    value[i] = majority(entries);
    for (const LeafEntry& entry : entries) share[i] = std::max(share[i], entry.value / weight[i]);
  });
}

// A parent's vector is the sum of its children's, or with `weights` their weighted mean.
static void merge_vectors(const FlatTree& tree, const Numbers& weights, const VisitVector& visit) {
  // The vectors of subtrees that wait for their parent lie end to end in `stack`.
  std::vector<LeafEntry> stack, merged;
  std::vector<size_t> starts;
  for (size_t i = tree.nodes.size(), leaves = tree.leaf_count(); i-- > 0;) {
    const FlatNode& node = tree.nodes[i];
    if (node.is_leaf()) {
      const Span<const LeafEntry> entries = tree.entries_of(node);
      const double weight = tree.leaf_weights[--leaves];
      starts.push_back(stack.size());
      stack.insert(stack.end(), entries.begin(), entries.end());
      if (entries.size == 0) stack.push_back({static_cast<u32>(node.value), weight});  // one class
    } else {
      for (size_t k = starts[starts.size() - 2]; !weights.empty() && k < stack.size(); ++k)
        stack[k].value *= weights[k < starts.back() ? i + node.link : i + 1] / weights[i];
      const LeafEntry *middle = stack.data() + starts.back(), *end = stack.data() + stack.size();
      starts.pop_back();
      merged.clear();
      std::merge(static_cast<const LeafEntry*>(stack.data()) + starts.back(), middle, middle, end,
                 std::back_inserter(merged),
                 [](const LeafEntry& a, const LeafEntry& b) { return a.output < b.output; });
      stack.resize(starts.back());
      for (const LeafEntry& entry : merged) {
        if (stack.size() > starts.back() && stack.back().output == entry.output) {
          stack.back().value += entry.value;
        } else {
          stack.push_back(entry);
        }
      }
    }
    visit(i, {stack.data() + starts.back(), stack.size() - starts.back()});
  }
}

void for_each_distribution(const FlatTree& tree, const VisitVector& visit) {
  merge_vectors(tree, {}, visit);
}

void for_each_mean_vector(const FlatTree& tree, const VisitVector& visit) {
  merge_vectors(tree, node_weights(tree), visit);
}

void add_gains(const FlatTree& tree, double factor, Numbers& by_feature) {
  size_t split = 0;
  for (const FlatNode& node : tree.nodes) {
    if (!node.is_leaf()) by_feature[node.feature()] += factor * tree.gains[split++];
  }
}

}  // namespace vectorforge
