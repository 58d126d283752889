// DecisionTree: one tree, pruned as `ccp_alpha` says.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// Under cross-validation, the fit adds the results "cv.*": the pruning path and each subtree's
// error.
Learner decision_tree_learner();

// Prunes a tree of the ensemble, at an alpha in the user's units.
FlatTree prune_at(const FlatTree& tree, double alpha, const Schema& schema,
                  const Ensemble& ensemble, const ClassCosts& costs = {});

// The DecisionTree that a fit with the argument `alpha` for ccp_alpha gives.
Model prune_model(const Model& model, const Record& arguments);

// The columns `ccp_alphas`, `impurities` and `leaves`.
Record pruning_path(const Model& model);

}  // namespace vectorforge
