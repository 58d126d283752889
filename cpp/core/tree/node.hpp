// The nodes of a tree while it grows.
#pragma once

#include "../support/kernels/kernels.hpp"
#include "../support/random.hpp"
#include "surrogate.hpp"

namespace vectorforge {

// One element of a leaf's vector, which is sparse and in order of output. In a tree of classes,
// `output` is a class and `value` is its weight in the leaf. Otherwise the vector is a weighted
// mean over the leaf's rows: of their several targets, or of indicators of their classes or time
// codes.
struct LeafEntry {
  u32 output;
  double value;
};

// The first of the classes with the most weight.
inline u32 majority(Span<const LeafEntry> class_weights) {
  const auto lighter = [](const LeafEntry& a, const LeafEntry& b) { return a.value < b.value; };
  return std::max_element(class_weights.begin(), class_weights.end(), lighter)->output;
}

// The codes of the categories that a node saw, ascending, by the side that they go to.
struct Subset {
  Span<const u32> left, right;
};

// The test that sends a row left or right.
struct Rule {
  double threshold = kMissing;
  const Subset* subset = nullptr;  // in place of the threshold, for unordered categories
  u32 feature = 0;
  bool missing_left = false;
  bool saw_missing = false;
  bool left_is_heavier = false;  // unseen categories go to the heavier child
};

// An arena owns a node and all that it points to, except the surrogates.
struct Node {
  Node* left = nullptr;
  Node* right = nullptr;
  Rule rule;
  double value = 0;   // a number, or the class with the most weight
  double loss = 0;    // a leaf's weighted loss, or the loss that a split removes
  double weight = 0;  // the total weight of a leaf's rows
  // A leaf's vector. It is empty when `value` is enough: for a single number, or a leaf of one
  // class.
  const LeafEntry* entries = nullptr;
  const Surrogates* surrogates = nullptr;  // of a split, if it has any
  u32 entry_count = 0;
  u32 rows = 0;  // the number of rows in a leaf
};

// The interval in which monotonic constraints allow a node's value to lie.
struct Bounds {
  double low = -kInfinity, high = kInfinity;
};

// A node that has yet to be grown: a range of the sample's index array, and its depth and bounds.
struct IndexView {
  Span<u32> rows;
  size_t depth = 0;
  // Derived from the parent's stream, so it does not matter which thread grows the node, or when.
  Random random;
  Bounds bounds;
  // The node's number of rows. That is more than `rows` has if the table is spread over a cluster.
  size_t count = rows.size;
  void* state = nullptr;  // what the splitter keeps about the node; the builder only passes it on

  size_t size() const { return count; }
  Span<const u32> row_list() const { return {rows.data, rows.size}; }
};

// The outcome of a search. Partitioning the rows completes the rule.
struct Split {
  Rule rule;
  Cut cut;
  double gain = 0;
  i64 left_weight = 0, left_sum = 0;  // as the search summed them
  double middle = 0;  // halfway between the children's values, for monotonic constraints
};

}  // namespace vectorforge
