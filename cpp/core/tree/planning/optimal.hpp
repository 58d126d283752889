// splitter="optimal": the tree of least training loss within a depth.
#pragma once

#include "../DecisionTree.hpp"

namespace vectorforge {

// The options' criterion must have a plain loss.
TreeBuilder::MakeSplitter optimal_splitters();

}  // namespace vectorforge
