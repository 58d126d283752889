// What the nodes of a tree of classes would predict and cost as leaves, under a matrix of costs.
#pragma once

#include "../data/class_costs.hpp"
#include "statistics.hpp"

namespace vectorforge {

// The cost of the best prediction for rows with these class weights.
double least_cost(Span<const LeafEntry> class_weights, const ClassCosts& costs, size_t classes);

// The same for each node.
Numbers node_costs(const FlatTree& tree, const ClassCosts& costs, size_t classes);

// Makes each node's value its class of least expected cost, and its share that class's.
void apply_costs(const FlatTree& tree, const ClassCosts& costs, size_t classes,
                 NodeStatistics& statistics);

}  // namespace vectorforge
