// Trees in the form that SHAP values are computed on.
#pragma once

#include "../tree/flat_tree.hpp"

#include <optional>

namespace vectorforge {

// One output of a tree. A subtree that adds nothing to that output is a leaf of value 0.
struct OutputTree {
  size_t output;
  double mean = 0;                  // over the training rows
  std::vector<ShapSplit> splits{};  // in preorder
  size_t most_features = 0;         // on the path to a leaf
};

// One worker uses it at a time.
class ShapTreeMaker {
 public:
  // The leaves' values are multiplied by `scale`.
  ShapTreeMaker(size_t features, double scale) : scale_(scale), latest_(features) {}

  // For a tree whose leaves add one number to that output.
  std::vector<OutputTree> for_number(const FlatTree& tree, size_t output);
  // For one whose leaves hold vectors. It leaves out the outputs below `least`.
  std::vector<OutputTree> for_vectors(const FlatTree& tree, size_t least);

 private:
  struct Leaf {
    u32 output, node;
    double value;
  };
  // A split on the path to the current node.
  struct Step {
    size_t split;
    u32 end;  // the node after its subtree
    size_t side;
  };

  // The leaves are in preorder, and have the same output.
  OutputTree make(const FlatTree& tree, const Numbers& weights, Span<const Leaf> leaves);

  const double scale_;
  std::vector<u32> latest_;  // by feature, 1 plus the depth of its last split on the path, or 0
  std::vector<Step> path_;
  std::vector<Leaf> leaves_;
};

}  // namespace vectorforge
