#include "forest.hpp"

#include "../tree/DecisionTree.hpp"
#include "out_of_bag.hpp"
#include "quantiles.hpp"
#include "single_tree.hpp"

namespace vectorforge {

namespace {

size_t default_mtry(size_t features, bool classifies) {
  const size_t root = static_cast<size_t>(std::sqrt(static_cast<double>(features)));
  return std::min(features, std::max<size_t>(3, classifies ? root : features / 3));
}

}  // namespace

ForestOptions::ForestOptions(Parameters& parameters, const Schema& schema, const Target& target)
    : ntrees(read_tree_count(parameters)),
      tree(read_tree_options(parameters, schema, target)),
      ccp_alpha(parameters.number("ccp_alpha", 0)),
      bootstrap(parameters.flag("bootstrap")),
      oob_score(parameters.flag("oob_score")),
      oob_importance(parameters.flag("oob_importance")),
      keep_targets(parameters.flag("keep_targets")) {
  const size_t features = schema.features.size();
  const bool classifies = target.is_classification();
  tree.mtry =
      parameters.has("mtry") ? read_mtry(parameters, features) : default_mtry(features, classifies);
  tree.draws_features = true;
  if (keep_targets && classifies) throw InputError("keep_targets is for regression only");
}

Ensemble grow_trees(const Table& table, const Schema& schema, const Target& target,
                    const ForestOptions& options, const Draws& draws, TreeRange range, Team& team,
                    const std::function<Weights(size_t)>& weights_of) {
  if (range.first > range.last || range.last > options.ntrees) {
    throw InputError("a part of a forest must lie within its ntrees");
  }
  Ensemble forest;
  forest.method = Method::forest;
  forest.loss = options.tree.loss, forest.classes = target.classes.size();
  forest.trees.resize(range.size());
  if (forest.trees.empty()) return forest;

  team.expect_trees(range.size());
  const TrainingSet data(table, schema, target, team);
  TreeBuilder builder(data, options.tree, team);
  team.for_each(team.caller(), range.size(), [&](Worker& worker, size_t i) {
    Sample sample(target, weights_of(range.first + i), table.rows);
    FlatTree& tree = forest.trees[i];
    tree = builder.grow_alone(worker, sample, draws.stream(range.first + i));
    if (options.ccp_alpha > 0) tree = prune_at(tree, options.ccp_alpha, schema, forest);
    team.finish_tree();
  });
  return forest;
}

Ensemble fit_forest(Problem& problem, const EarlierTrees& earlier_trees,
                    std::optional<TreeRange> part) {
  const size_t rows = problem.table.rows, features = problem.table.columns.size();
  const ForestOptions options(problem.parameters, problem.schema, problem.target);
  const Bagging bagging(problem.parameters, Weights::from(std::move(problem.weights)), rows,
                        options.bootstrap);
  if ((options.oob_score || options.oob_importance) && !bagging.leaves_rows_out()) {
    throw InputError(
        "out-of-bag results need rows that a tree has not seen; turn bootstrap on, or "
        "set max_samples below 1");
  }
  std::vector<FlatTree> earlier = earlier_trees(options.ntrees);

  Team team(problem.runtime, rows * features * options.ntrees);
  Ensemble forest =
      grow_trees(problem.table, problem.schema, problem.target, options, bagging.row_draws(),
                 part.value_or(TreeRange{earlier.size(), options.ntrees}), team,
                 [&](size_t tree) { return bagging.weights(tree, problem.target); });
  if (part) return forest;
  forest.trees.insert(forest.trees.begin(), std::make_move_iterator(earlier.begin()),
                      std::make_move_iterator(earlier.end()));
  if (options.oob_score) score_out_of_bag(forest, bagging, problem, team);
  if (options.oob_importance) permute_out_of_bag(forest, bagging, problem, team);
  if (options.keep_targets) {
    forest.targets = keep_targets(forest, bagging.row_weights(), problem, team);
  }
  return forest;
}

Fingerprint Fingerprint::of(const Target& target, const Numbers& weights, size_t rows,
                            size_t first_row) {
  const double* values = target.is_classification() ? nullptr : target.values();
  Fingerprint result;
  for (size_t row = 0; row < rows; ++row) {
    u64 hash = Random(first_row + row).next();
    hash = Random(hash ^ (values ? bit_cast<u64>(values[row] + 0.0) : target.class_of[row])).next();
    if (!weights.empty()) hash = Random(hash ^ bit_cast<u64>(weights[row] + 0.0)).next();
    result.sum += hash;
  }
  return result;
}

}  // namespace vectorforge
