// The events in each node of a survival tree or of a tree of rates, and the time that they took.
#pragma once

#include "../model/model.hpp"
#include "../tree/statistics.hpp"

namespace vectorforge {

// Each array has a weighted sum for every node, or is empty if the model does not tell. A survival
// leaf knows its events, and a leaf of rates its exposure and, unless a monotonic constraint has
// moved its rate, its events. The rest comes from learners/leaf_means.hpp.
struct NodeExposure {
  NodeExposure(const Model& model, const FlatTree& tree, const NodeStatistics& statistics);

  Numbers events;
  Numbers exposure;  // for survival, the time at risk
};

}  // namespace vectorforge
