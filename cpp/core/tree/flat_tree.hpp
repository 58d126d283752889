// A finished tree, laid out for prediction and storage.
#pragma once

#include "../data/schema.hpp"
#include "../support/compact.hpp"
#include "criterion.hpp"

namespace vectorforge {

// Nodes are in preorder, so a left child follows its parent. A *step* is the distance from a node
// to its child. Both of a leaf's steps are zero, so traversal can keep stepping a row that has
// reached its leaf.
struct FlatNode {
  enum Flag : u32 {
    split = 1,  // also the step to the left
    missing_right = 2,
    right_is_heavier = 4,
    saw_missing = 8,
    by_subset = 16,
    by_order = 32,
    has_entries = 64,
    has_surrogates = 128
  };

  double value;  // a leaf's value, a threshold, or the index of a subset
  u32 link;      // the step to the right
  u32 code;      // feature << 8 | flags

  bool has(u32 flag) const { return code & flag; }
  bool is_leaf() const { return !has(split); }
  bool is_by_level() const { return has(by_subset | by_order); }
  u32 feature() const { return code >> 8; }
  void set_feature(size_t index) { code = static_cast<u32>(index) << 8 | (code & 0xff); }
  u32 number_goes_right(double x) const {
    return u32{x > value} | (u32{std::isnan(x)} & u32{has(missing_right)});
  }
};

struct FlatSubset {
  size_t first;  // in the tree's codes, where the left ones come before the right ones
  u32 left_count, right_count;
  // A bit for each of the first 64 * words codes, set if it goes right, from this word of the
  // tree's `bits` on. They cover all of the lighter side, unless that is a few codes far apart.
  u32 first_word, words;
  bool is_covered;
};

struct FlatTree {
  std::vector<FlatNode> nodes;
  std::vector<FlatSubset> subsets;
  std::vector<u32> codes;
  std::vector<u64> bits;
  // The leaves' vectors lie end to end in `entries`, and node i's runs from entry_starts[i] to
  // entry_starts[i + 1]. The starts stop at the last leaf that has a vector.
  std::vector<LeafEntry> entries;
  std::vector<u32> entry_starts;
  Numbers predictions;  // for each entry: a class's share of its leaf, or else the entry's value
  std::vector<Surrogates> surrogates;  // by node, as far as the last that has any
  bool has_levels = false;
  size_t depth = 0;

  // Prediction needs none of these. Each has an element for every split or every leaf, in preorder.
  Numbers gains, split_values;  // split_values only if Criterion::stores_split_values()
  CompactArray leaf_rows, leaf_weights, leaf_losses;
  int weight_exponent = 0;  // the user's weights are these times 2^weight_exponent

  size_t leaf_count() const { return (nodes.size() + 1) / 2; }
  Subset subset(const FlatNode& node) const;
  // Returns a node's rule. For a category split, the rule points to `subset`, which this fills in.
  Rule rule(const FlatNode& node, Subset& subset) const;
  // Null for a node without any.
  const Surrogates* surrogates_of(const FlatNode& node) const {
    return node.has(FlatNode::has_surrogates) ? surrogates.data() + (&node - nodes.data())
                                              : nullptr;
  }
  // Empty for a leaf with one number or one class.
  Span<const LeafEntry> entries_of(const FlatNode& leaf) const {
    if (!leaf.has(FlatNode::has_entries)) return {};
    const u32* starts = entry_starts.data() + (&leaf - nodes.data());
    return {entries.data() + starts[0], starts[1] - starts[0]};
  }

  // The upper limit only matters when a column that was all missing holds numbers now.
  static bool is_unseen(double code) { return code < 0 || code > 0x1p31; }
  bool goes_right(const FlatNode& node, double x) const {
    if (node.is_by_level()) return level_goes_right(node, x);
    return node.number_goes_right(x);
  }
  // The same with the node's surrogates, where cell(feature) is a value of the row.
  template <class Cell>
  bool row_goes_right(const FlatNode& node, Cell cell) const {
    const double x = cell(node.feature());
    if (node.has(FlatNode::has_surrogates) &&
        (std::isnan(x) || (node.has(FlatNode::by_subset) && defers(node, x)))) {
      if (const auto right = surrogate_goes_right(*surrogates_of(node), cell)) return *right;
    }
    return goes_right(node, x);
  }

 private:
  bool level_goes_right(const FlatNode& node, double code) const {
    if (node.has(FlatNode::by_subset) && code >= 0) {
      const FlatSubset& flat = subsets[static_cast<u32>(node.value)];
      if (code < 64.0 * flat.words) {
        const u32 whole = static_cast<u32>(code);
        return bits[flat.first_word + whole / 64] >> whole % 64 & 1;
      }
    }
    return other_level_goes_right(node, code);
  }
  bool other_level_goes_right(const FlatNode& node, double code) const;
  // Whether a split of categories leaves that label to its surrogates.
  bool defers(const FlatNode& node, double code) const;
};

// Makes a FlatTree from nodes that are given in preorder.
class TreeWriter {
 public:
  TreeWriter(const Schema& schema, const Criterion& criterion, int weight_exponent,
             size_t expected_nodes = 0)
      : TreeWriter(schema, weight_exponent, expected_nodes) {
    keeps_split_values_ = criterion.stores_split_values(), has_classes_ = criterion.has_classes();
  }
  // For a tree whose leaves hold scores, which has no criterion.
  TreeWriter(const Schema& schema, int weight_exponent, size_t expected_nodes = 0);

  // The nodes' children are not looked at.
  void add_split(const Node& node);
  void add_leaf(const Node& node);

  bool is_complete() const { return is_complete_; }
  FlatTree finish();

 private:
  double add_subset(const Rule& rule);

  const Schema& schema_;
  bool keeps_split_values_ = false, has_classes_ = false;
  FlatTree tree_;
  Numbers rows_, weights_, losses_;
  struct Open {
    u32 node, depth;
  };
  std::vector<Open> open_;  // splits whose right child is yet to come
  u32 depth_ = 0;
  bool is_complete_ = false;
};

FlatTree flatten(const Node* root, TreeWriter writer);

}  // namespace vectorforge
