#pragma once

#include "ensemble.hpp"

#include <functional>

namespace vectorforge {

// Called once the parameters are read, with the number of trees that they ask for. It gives the
// first trees of the forest, if they were grown before.
using EarlierTrees = std::function<std::vector<FlatTree>(size_t)>;

Ensemble fit_forest(Problem& problem, const EarlierTrees& earlier_trees);

}  // namespace vectorforge
