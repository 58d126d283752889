#include "flat_tree.hpp"

namespace vectorforge {

Subset FlatTree::subset(const FlatNode& node) const {
  const FlatSubset& flat = subsets[static_cast<size_t>(node.value)];
  const u32* first = codes.data() + flat.first;
  return {{first, flat.left_count}, {first + flat.left_count, flat.right_count}};
}

Rule FlatTree::rule(const FlatNode& node, Subset& kept) const {
  Rule result;
  result.feature = node.feature();
  result.missing_left = !node.has(FlatNode::missing_right);
  result.saw_missing = node.has(FlatNode::saw_missing);
  result.left_is_heavier = !node.has(FlatNode::right_is_heavier);
  if (node.has(FlatNode::by_subset)) {
    result.subset = &(kept = subset(node));
  } else {
    result.threshold = node.value;
  }
  return result;
}

bool FlatTree::other_level_goes_right(const FlatNode& node, double code) const {
  const bool heavier = node.has(FlatNode::right_is_heavier);
  if (std::isnan(code)) return node.has(FlatNode::missing_right);
  if (is_unseen(code)) return heavier;
  if (node.has(FlatNode::by_order)) return code > node.value;
  const u32 whole = static_cast<u32>(code);
  if (subsets[static_cast<size_t>(node.value)].is_covered) return heavier;
  const Span<const u32> lighter = heavier ? subset(node).left : subset(node).right;
  return heavier != std::binary_search(lighter.begin(), lighter.end(), whole);
}

bool FlatTree::defers(const FlatNode& node, double code) const {
  if (!surrogates_of(node)->front().serves_unlisted) return false;
  const auto lists = [&](Span<const u32> side) {
    return std::binary_search(side.begin(), side.end(), code);
  };
  return !lists(subset(node).left) && !lists(subset(node).right);
}

TreeWriter::TreeWriter(const Schema& schema, int weight_exponent, size_t expected_nodes)
    : schema_(schema) {
  tree_.weight_exponent = weight_exponent;
  tree_.nodes.reserve(expected_nodes);
  for (Numbers* array : {&tree_.gains, &rows_, &weights_, &losses_}) {
    array->reserve(expected_nodes / 2 + 1);
  }
}

double TreeWriter::add_subset(const Rule& rule) {
  const auto& [left, right] = *rule.subset;
  const Span<const u32> lighter = rule.left_is_heavier ? right : left;
  // The bits take at most about twice the memory of the codes.
  const size_t needed = lighter.size ? lighter[lighter.size - 1] / 64 + 1 : 0;
  const size_t words = std::min(needed, left.size + right.size), first_word = tree_.bits.size();
  tree_.bits.resize(first_word + words, rule.left_is_heavier ? 0 : ~u64{0});
  for (const u32 code : lighter) {
    if (code / 64 < words) tree_.bits[first_word + code / 64] ^= u64{1} << code % 64;
  }
  tree_.subsets.push_back({tree_.codes.size(), static_cast<u32>(left.size),
                           static_cast<u32>(right.size), static_cast<u32>(first_word),
                           static_cast<u32>(words), words == needed});
  tree_.codes.insert(tree_.codes.end(), left.begin(), left.end());
  tree_.codes.insert(tree_.codes.end(), right.begin(), right.end());
  return static_cast<double>(tree_.subsets.size() - 1);
}

void TreeWriter::add_split(const Node& node) {
  const Rule& rule = node.rule;
  const bool ordered = schema_.features[rule.feature].kind == Kind::ordered;
  const u32 flags = FlatNode::split | FlatNode::missing_right * !rule.missing_left |
                    FlatNode::right_is_heavier * !rule.left_is_heavier |
                    FlatNode::saw_missing * rule.saw_missing |
                    FlatNode::by_subset * (rule.subset != nullptr) | FlatNode::by_order * ordered |
                    FlatNode::has_surrogates * (node.surrogates != nullptr);
  if (node.surrogates) {
    tree_.surrogates.resize(tree_.nodes.size());
    tree_.surrogates.push_back(*node.surrogates);
  }
  tree_.has_levels |= ordered || rule.subset;
  open_.push_back({static_cast<u32>(tree_.nodes.size()), ++depth_});
  tree_.nodes.push_back(
      {rule.subset ? add_subset(rule) : rule.threshold, 0, rule.feature << 8 | flags});
  tree_.gains.push_back(node.loss);
  if (keeps_split_values_) tree_.split_values.push_back(node.value);
}

void TreeWriter::add_leaf(const Node& node) {
  auto& nodes = tree_.nodes;
  nodes.push_back({node.value, 0, FlatNode::has_entries * (node.entry_count > 0)});
  if (node.entry_count > 0) {
    tree_.entry_starts.resize(nodes.size(), static_cast<u32>(tree_.entries.size()));
    for (const LeafEntry& entry : Span<const LeafEntry>{node.entries, node.entry_count}) {
      tree_.entries.push_back(entry);
      tree_.predictions.push_back(has_classes_ ? entry.value / node.weight : entry.value);
    }
    tree_.entry_starts.push_back(static_cast<u32>(tree_.entries.size()));
  }
  rows_.push_back(node.rows), weights_.push_back(node.weight), losses_.push_back(node.loss);
  tree_.depth = std::max<size_t>(tree_.depth, depth_);
  if ((is_complete_ = open_.empty())) return;
  const Open parent = open_.back();
  open_.pop_back();
  nodes[parent.node].link = static_cast<u32>(nodes.size() - parent.node);
  depth_ = parent.depth;
}

FlatTree TreeWriter::finish() {
  tree_.leaf_rows = CompactArray(rows_);
  tree_.leaf_weights = CompactArray(weights_);
  tree_.leaf_losses = CompactArray(losses_);
  tree_.nodes.shrink_to_fit(), tree_.entry_starts.shrink_to_fit();
  return std::move(tree_);
}

FlatTree flatten(const Node* root, TreeWriter writer) {
  for (std::vector<const Node*> pending{root}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    for (; node->left; node = node->left) {
      writer.add_split(*node);
      __builtin_prefetch(node->right);
      pending.push_back(node->right);
    }
    writer.add_leaf(*node);
  }
  return writer.finish();
}

}  // namespace vectorforge
