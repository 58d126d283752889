// Choosing ccp_alpha by cross-validation.
#pragma once

#include "../model/ensemble.hpp"
#include "../tree/DecisionTree.hpp"
#include "../tree/pruning.hpp"

namespace vectorforge {

// One row for each subtree on the pruning path, in the units of Pruner. Survival skips some.
struct CrossValidation {
  std::vector<PruningStep> steps;
  // The mean cost or else the Brier score for a column of classes, 1 less the concordance for
  // survival, and else the tree's loss.
  Numbers error, standard_error;
  size_t least = 0;  // the smallest subtree of those with the least error
  size_t chosen = 0;
};

// The pruner of a tree of the ensemble. Where there are costs, it weighs splits by those.
Pruner make_pruner(const FlatTree& tree, const Ensemble& ensemble, const ClassCosts& costs);

// Scores the subtrees of a tree by cross-validation, and chooses the smallest whose error
// is within one standard error of the least. `ensemble` is the one that the tree is for.
CrossValidation cross_validate(const Pruner& pruner, const TrainingSet& data, const Sample& sample,
                               const Ensemble& ensemble, TreeBuilder& builder, size_t fold_count,
                               Random random, Worker& worker);

}  // namespace vectorforge
