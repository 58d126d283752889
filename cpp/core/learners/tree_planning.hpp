// The parameters of a DecisionTree's searches past the greedy one, and their splitters.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../tree/DecisionTree.hpp"

namespace vectorforge {

// Sets the options' `planning`, and refuses the parameters that do not go with it.
void read_planning(Parameters& parameters, TreeOptions& options);

// What the builder needs to grow that many such trees, which is nothing for greedy ones. An optimal
// tree pays `alpha`, in the user's units, for each leaf.
TreeBuilder::MakeSplitter plan_splitters(const TrainingSet& data, const Sample& sample,
                                         double alpha, size_t trees, ThreadPool& pool,
                                         TreeOptions& options);

}  // namespace vectorforge
