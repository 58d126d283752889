// RandomForest (Breiman 2001).
#pragma once

#include "../../resampling/bagging.hpp"
#include "../../tree/options.hpp"
#include "../learner.hpp"

#include <functional>

namespace vectorforge {

// Given FitExtras::part, the fit checks everything as for the whole forest, but grows only that
// part.
Learner random_forest_learner();

// A forest's parameters, apart from those that its RowSampler reads.
struct ForestOptions {
  ForestOptions(Parameters& parameters, const Schema& schema, const Labels& labels);

  size_t ntrees;
  TreeOptions tree;
  double ccp_alpha;
  bool bootstrap, oob_score, oob_importance, keep_targets, intervals;
};

// Grows a range of a forest's trees. weights_of(i) gives the row weights of tree number i.
Ensemble grow_trees(const Table& table, const Schema& schema, const Labels& labels,
                    const ForestOptions& options, const RowSampler& sampler, TreeRange range,
                    ThreadPool& pool, const std::function<Weights(size_t)>& weights_of,
                    const Outcome& outcome = {});

// The trees of all parts, in order, with the first part's parameters and results. A warm start from
// it adds what needs all the trees and all the rows, such as out-of-bag results.
Model join_forests(const std::vector<const Model*>& parts);

// One tree of a forest or a booster, as a DecisionTree. Its leaves are divided by `learning_rate`.
Model member_tree(const Model& model, size_t index, double learning_rate);

}  // namespace vectorforge
