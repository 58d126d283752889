#pragma once

#include "../support/kernels/kernels.hpp"
#include "../support/random.hpp"

namespace vectorforge {

// The weight that a class has in a node.
struct Vote {
  u32 label;
  double weight;
};

// The codes of the categories that a node saw, ascending, by the side that they go to.
struct Subset {
  Span<const u32> left, right;
};

// Which way a row goes.
struct Rule {
  double threshold = kMissing;
  const Subset* subset = nullptr;  // in place of the threshold, for unordered categories
  u32 feature = 0;
  bool missing_left = false;
  bool saw_missing = false;
  bool left_is_heavier = false;
};

// A node of a growing tree. An arena owns it and all that it points to.
struct Node {
  Node* left = nullptr;
  Node* right = nullptr;
  Rule rule;
  double value = 0;        // a number, or the class with the most weight
  double loss = 0;         // a leaf's weighted loss, or the loss that a split removes
  double weight = 0;       // of a leaf
  const Vote* votes = {};  // of a leaf with more than one class
  u32 vote_count = 0;
  u32 rows = 0;  // of a leaf
};

// The values that monotonic constraints leave open to a node.
struct Bounds {
  double low = -kInfinity, high = kInfinity;
};

// A node that has yet to be grown: a range of the sample's index array, and its place in the tree.
struct IndexView {
  Span<u32> rows;
  size_t depth = 0;
  // Derived from the parent's, so that it does not matter which thread comes here, or when.
  Random random;
  Bounds bounds;
  void* memo = nullptr;  // what the splitter knows of these rows already

  Span<const u32> row_list() const { return {rows.data, rows.size}; }
};

// The outcome of a search. The rule lacks what only the partition finds out.
struct Split {
  Rule rule;
  Cut cut;
  double gain = 0;
  double middle = 0;             // between the children's values, for monotonic constraints
  bool weighs_children = false;  // the search could not tell which is heavier
};

}  // namespace vectorforge
