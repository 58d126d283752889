// The rows of the parameter tables that several learners share, and the TreeOptions that they give.
#pragma once

#include "../tree/options.hpp"
#include "fit_context.hpp"
#include "label_parameters.hpp"

namespace vectorforge {

// For trees that are averaged or shrunk.
inline constexpr CategoryTest kEnsembleCategoryTest{2.5, 0};

// What "auto" stands for in a plain booster.
inline constexpr double kPlainLearningRate = 0.1;

// The limits on a tree's size and shape, which every learner has.
ParameterTable shape_parameters(int max_depth, int min_samples_leaf);
TreeOptions read_shape_options(Parameters& parameters, const Schema& schema, const Target& target);

// The shape parameters, the criterion and the rules for splits: all that DecisionTree, RandomForest
// and AdaBoost share. With `plans` it also allows the searches of tree/planning.
ParameterTable tree_parameters(int max_depth, bool plans = false);
TreeOptions read_tree_options(Parameters& parameters, const Schema& schema, const Labels& labels);

Parameter ntrees_parameter(int ntrees);
Parameter learning_rate_parameter(double learning_rate);
Parameter quantile_parameter();
Parameter mtry_parameter();
// The number of features that a given `mtry` stands for. The model stores that in place of a share.
size_t read_mtry(Parameters& parameters, size_t features);
Parameter seed_parameter();
Parameter derive_parameter();
// The hosts act on it, by passing the earlier model in FitExtras.
Parameter warm_start_parameter();

// Reads `mtry`, which is every feature if it is None, and `seed`. Unless `needs_seed` or the
// options use the seed, it is checked but not stored.
Random read_feature_sampling(Parameters& parameters, TreeOptions& options, bool needs_seed);

// The sign of `monotonic_cst` for each feature, or nothing if none is constrained.
Numbers read_monotonic(Parameters& parameters, const Schema& schema, const Target& target);

}  // namespace vectorforge
