// Pruning a classification tree by its misclassified weight or its `cost`, as rpart does.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// The subtree that is best when a leaf costs the argument `cp` times the weight that the root
// misclassifies. A split that changes no prediction is pruned even at a `cp` of 0.
Model prune_by_errors(const Model& model, const Record& arguments);

}  // namespace vectorforge
