// splitter="lookahead": each split is chosen by the greedy subtree that it leads to.
#pragma once

#include "../DecisionTree.hpp"

namespace vectorforge {

// The options' criterion must have leaf losses. The arguments must outlive the splitters.
TreeBuilder::MakeSplitter lookahead_splitters(const TrainingSet& data, const TreeOptions& options,
                                              ThreadPool& pool);

}  // namespace vectorforge
