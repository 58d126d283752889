// How a tree is grown. fitting/tree_parameters.cpp fills this in from the user's parameters.
#pragma once

#include "../data/observations.hpp"
#include "criterion.hpp"
#include "search/category_effects.hpp"

namespace vectorforge {

// How numeric features are searched. All strategies find the same splits, and VECTORFORGE_SEARCH
// forces one so that tests can show it.
enum class Strategy { automatic, sort, histogram };

// How a node's split is chosen: by its own gain, or by the subtree that it leads to. The latter two
// are in tree/planning.
enum class Planning { greedy, lookahead, optimal };

struct TreeOptions {
  std::shared_ptr<const Criterion> criterion;
  size_t max_depth = kUnlimited;
  size_t min_samples_split = 2;
  size_t min_samples_leaf = 1;
  size_t max_leaf_nodes = kUnlimited;
  double min_weight_fraction_leaf = 0;
  double min_impurity_decrease = 0;
  Numbers monotonic;                // -1, 0 or 1 for each feature, or empty
  bool keeps_equal_leaves = false;  // that the constraints leave, as scikit-learn does
  bool observed_threshold = false;
  bool random_cuts = false;
  Planning planning = Planning::greedy;
  double split_cost = 0;  // what an optimal tree pays for each split, as a stored loss
  size_t surrogates = 0;  // the most that a node keeps
  // For the test of many categories. If it is null, each row is one observation.
  std::shared_ptr<const Observations> observations;
  CategoryTest category_test;
  // A node searches `mtry` features at a time, until it finds a split. They come in a seeded
  // random order if `draws_features`, and otherwise in column order.
  bool draws_features = false;
  size_t mtry = 0;
  Strategy strategy = Strategy::automatic;

  bool may_split(size_t rows, size_t depth) const {
    return depth < max_depth && rows >= min_samples_split && rows / 2 >= min_samples_leaf;
  }
  double monotonic_sign(size_t feature) const { return monotonic.empty() ? 0 : monotonic[feature]; }
};

}  // namespace vectorforge
