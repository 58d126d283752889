// Statistics of every node. A tree stores them for its leaves only, and those of its split nodes
// are derived here.
#pragma once

#include "flat_tree.hpp"

#include <functional>

namespace vectorforge {

// Each array has an element for each node. Weights and losses are in the tree's own units.
struct NodeStatistics {
  NodeStatistics(const FlatTree& tree, bool has_classes);

  Numbers rows, weight;
  Numbers loss;   // weighted, if the node were a leaf
  Numbers gain;   // zero in a leaf
  Numbers value;  // what the node would predict as a leaf
  Numbers share;  // the predicted class's share of the node's weight
  std::vector<u32> depth;
};

std::vector<u32> node_depths(const FlatTree& tree);
Numbers node_weights(const FlatTree& tree);

using VisitVector = std::function<void(size_t node, Span<const LeafEntry>)>;

// Visits every node with the weight of each of its classes, children before parents.
void for_each_distribution(const FlatTree& tree, const VisitVector& visit);

// The same for a tree whose leaves hold means: each node gets the mean of its rows' vectors.
void for_each_mean_vector(const FlatTree& tree, const VisitVector& visit);

// Adds `factor` times each split's gain to the element of its feature.
void add_gains(const FlatTree& tree, double factor, Numbers& by_feature);

}  // namespace vectorforge
