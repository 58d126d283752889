// A finished tree, laid out for prediction and storage.
#pragma once

#include "../support/compact.hpp"
#include "node.hpp"
#include "options.hpp"

namespace vectorforge {

// Nodes are in preorder, so a left child follows its parent.
struct FlatNode {
  enum Flag : u32 {
    left_is_leaf = 1,
    right_is_leaf = 2,
    missing_right = 4,
    right_is_heavier = 8,
    saw_missing = 16,
    by_subset = 32,
    by_order = 64,
    leaf = 128
  };

  double value;  // a leaf's value, a threshold, or the index of a subset
  u32 link;      // the distance to the right child, or a leaf's first vote
  u32 code;      // the feature, or a leaf's number of votes, above eight flags

  bool has(u32 flag) const { return code & flag; }
  bool is_leaf() const { return has(leaf); }
  u32 feature() const { return code >> 8; }
};

struct FlatSubset {
  size_t first;  // in the tree's codes, where the left ones come before the right ones
  u32 left_count, right_count;
  u64 goes_right;  // for the first 64 codes
};

struct FlatTree {
  std::vector<FlatNode> nodes;
  std::vector<FlatSubset> subsets;
  std::vector<u32> codes;
  std::vector<Vote> votes;
  Numbers shares;  // of each vote in its leaf
  bool has_levels = false;

  // Prediction needs none of these. Each has an element for every split or every leaf, in preorder.
  Numbers gains, split_values;  // values only where they are quantiles
  Compact leaf_rows, leaf_weights, leaf_losses;
  int weight_exponent = 0;  // the user's weights are these times 2^weight_exponent

  size_t leaf_count() const { return (nodes.size() + 1) / 2; }
  Subset subset(const FlatNode& node) const;
  // `subset` is where the rule's subset is kept.
  Rule rule(const FlatNode& node, Subset& subset) const;
  // Empty for a leaf with one class.
  Span<const Vote> votes_of(const FlatNode& leaf) const {
    return {votes.data() + leaf.link, leaf.feature()};
  }

  bool goes_right(const FlatNode& node, double x) const {
    if (node.has(FlatNode::by_subset | FlatNode::by_order)) return level_goes_right(node, x);
    return (x > node.value) | (std::isnan(x) & node.has(FlatNode::missing_right));
  }

 private:
  bool level_goes_right(const FlatNode& node, double code) const;
};

// Makes a FlatTree from nodes that are given in preorder.
class TreeWriter {
 public:
  TreeWriter(const Schema& schema, const Loss& loss, int weight_exponent,
             size_t expected_nodes = 0);

  // The nodes' children are not looked at.
  void add_split(const Node& node);
  void add_leaf(const Node& node);

  bool is_complete() const { return !tree_.nodes.empty() && awaited_ == 0; }
  FlatTree finish();

 private:
  double add_subset(const Rule& rule);

  const Schema& schema_;
  const bool keeps_split_values_;
  FlatTree tree_;
  Numbers rows_, weights_, losses_;
  std::vector<u32> open_;  // splits whose right child is yet to come
  size_t awaited_ = 1, parent_ = 0;
  u32 side_flag_ = 0;
};

FlatTree flatten(const Node* root, const Schema& schema, const Loss& loss, int weight_exponent);

}  // namespace vectorforge
