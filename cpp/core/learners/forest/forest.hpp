#pragma once

#include "../../tree/options.hpp"
#include "bagging.hpp"

#include <functional>

namespace vectorforge {

// A forest's parameters, apart from those of its RowSampler.
struct ForestOptions {
  ForestOptions(Parameters& parameters, const Schema& schema, const Target& target);

  size_t ntrees;
  TreeOptions tree;
  double ccp_alpha;
  bool bootstrap, oob_score, oob_importance, keep_targets;
};

// The trees of a forest from `first` up to, and without, `last`.
struct TreeRange {
  size_t first = 0, last = 0;

  size_t size() const { return last - first; }
};

// Grows a forest of just those trees, each with the weights that `weights_of` gives its number.
Ensemble grow_trees(const Table& table, const Schema& schema, const Target& target,
                    const ForestOptions& options, const RowSampler& draws, TreeRange range,
                    ThreadPool& pool, const std::function<Weights(size_t)>& weights_of);

// Called once the parameters are read, with the number of trees that they ask for. It gives the
// first trees of the forest, if they were grown before.
using EarlierTrees = std::function<std::vector<FlatTree>(size_t)>;

// With a `part`, all is checked as for the whole forest, but the result is only those trees.
Ensemble fit_forest(FitContext& fit, const EarlierTrees& earlier_trees,
                    std::optional<TreeRange> part);

// Tells whether a forest is grown on with the rows that it began with. It is a sum
// over the rows, so the pieces of a table can be added up in any order.
struct Fingerprint {
  // The arguments are of the rows from `first_row` on.
  static Fingerprint of(const Table& table, const Target& target, const Numbers& weights,
                        size_t first_row = 0);

  double number() const { return static_cast<double>(sum >> 11); }

  u64 sum = 0;
};

}  // namespace vectorforge
