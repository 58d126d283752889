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

Ensemble fit_forest(Problem& problem, const EarlierTrees& earlier_trees) {
  Parameters& parameters = problem.parameters;
  const size_t rows = problem.table.rows, features = problem.table.columns.size();
  const bool classifies = problem.target.is_classification();
  const size_t count = read_tree_count(parameters);
  TreeOptions options = read_tree_options(parameters, problem.schema, problem.target);
  options.mtry =
      parameters.has("mtry") ? read_mtry(parameters, features) : default_mtry(features, classifies);
  options.draws_features = true;
  const double alpha = parameters.number("ccp_alpha", 0);
  const Bagging bagging(parameters, Weights::from(std::move(problem.weights)), rows,
                        parameters.flag("bootstrap"));
  const bool scores = parameters.flag("oob_score"), permutes = parameters.flag("oob_importance");
  if ((scores || permutes) && !bagging.leaves_rows_out()) {
    throw InputError(
        "out-of-bag results need rows that a tree has not seen; turn bootstrap on, or "
        "set max_samples below 1");
  }
  const bool keeps_targets = parameters.flag("keep_targets");
  if (keeps_targets && classifies) throw InputError("keep_targets is for regression only");

  Ensemble forest;
  forest.method = Method::forest;
  forest.loss = options.loss, forest.classes = problem.target.classes.size();
  forest.trees = earlier_trees(count);
  const size_t first = forest.trees.size();
  forest.trees.resize(count);

  Team team(problem.runtime, rows * features * count);
  team.expect_trees(count - first);
  {
    const TrainingSet data(problem.table, problem.schema, problem.target, team);
    TreeBuilder builder(data, options, team);
    team.for_each(team.caller(), count - first, [&](Worker& worker, size_t i) {
      Sample sample(problem.target, bagging.weights(first + i, problem.target), rows);
      FlatTree& tree = forest.trees[first + i];
      tree = builder.grow_alone(worker, sample, bagging.stream(first + i));
      if (alpha > 0) tree = prune_at(tree, alpha, problem.schema, forest);
      team.finish_tree();
    });
  }
  if (scores) score_out_of_bag(forest, bagging, problem, team);
  if (permutes) permute_out_of_bag(forest, bagging, problem, team);
  if (keeps_targets) forest.targets = keep_targets(forest, bagging.row_weights(), problem, team);
  return forest;
}

}  // namespace vectorforge
