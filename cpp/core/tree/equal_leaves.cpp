#include "equal_leaves.hpp"

#include <cmath>

namespace vectorforge {

namespace {

// Constraints allow two classes at most, so this says all that a leaf of classes predicts.
double share_of_class_1(const Node& leaf) {
  return leaf.entry_count ? leaf.entries[1].value / leaf.weight : leaf.value;
}

bool are_equal(const Node& left, const Node& right, bool has_classes) {
  if (left.left || right.left || left.value != right.value) return false;
  // A clipped share is stored times its leaf's weight, which rounds it.
  if (has_classes) return std::fabs(share_of_class_1(left) - share_of_class_1(right)) < 1e-15;
  return left.entry_count == 0;  // Survival curves differ even where the risks do not.
}

}  // namespace

void join_equal_leaves(Node& root, bool has_classes, Arena& arena) {
  std::vector<Node*> nodes{&root};
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i]->left) nodes.insert(nodes.end(), {nodes[i]->left, nodes[i]->right});
  }
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (!(*node)->left || !are_equal(*(*node)->left, *(*node)->right, has_classes)) continue;
    const Node &left = *(*node)->left, &right = *(*node)->right;
    Node joined = left;
    joined.rows += right.rows, joined.weight += right.weight, joined.loss += right.loss;
    if (left.entry_count) {
      LeafEntry* entries = arena.make<LeafEntry>(2);
      entries[1] = {1, share_of_class_1(left) * joined.weight};
      entries[0] = {0, joined.weight - entries[1].value};
      joined.entries = entries;
    }
    **node = joined;
  }
}

}  // namespace vectorforge
