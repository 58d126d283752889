#pragma once

#include "../data/training_set.hpp"
#include "../data/weights.hpp"
#include "../objectives/link.hpp"
#include "../support/matrix.hpp"
#include "../tree/traversal.hpp"

namespace vectorforge {

enum class Method { tree, forest, boosting, adaboost };

// The training targets that a forest keeps for quantiles.
struct KeptTargets {
  Numbers values, weights;  // in order of value; no weights when all are equal
  // For each tree, the targets in order of leaf, and where each node's begin.
  std::vector<std::vector<u32>> members, starts;
};

// The trees of any model, and how their predictions are combined. One tree is a forest of one.
struct Ensemble {
  Method method = Method::tree;
  Loss loss;
  size_t classes = 0;
  std::vector<FlatTree> trees;
  KeptTargets targets;

  // Boosting has a tree for each score in each round.
  Link link = Link::identity;
  Numbers initial_scores;

  Numbers tree_weights;  // AdaBoost's

  bool trees_have_classes() const { return classes > 0 && method != Method::boosting; }
  size_t trees_per_round() const { return std::max<size_t>(1, initial_scores.size()); }
  size_t rounds() const { return trees.size() / trees_per_round(); }
};

// What every fit starts from.
struct FitContext {
  const Table& table;
  const Schema& schema;
  const Target& target;
  Numbers weights;  // empty when there are none
  Parameters& parameters;
  const Runtime& runtime;
  // What a fit finds out besides its trees, in sections such as "cv." and "oob.".
  Record& results;
};

inline constexpr size_t kMaxTrees = 1'000'000;

size_t read_tree_count(Parameters& parameters);
double read_learning_rate(Parameters& parameters);
Random read_seed(Parameters& parameters);

// Reads `mtry`, which is all features if it is left out, and `seed`. A seed that nothing uses is
// checked, but does not become part of the model.
Random read_optional_draws(Parameters& parameters, TreeOptions& options, bool needs_seed);

}  // namespace vectorforge
