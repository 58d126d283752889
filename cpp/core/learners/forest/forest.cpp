#include "forest.hpp"

#include "../../model/quantiles.hpp"
#include "../../tree/DecisionTree.hpp"
#include "../single_tree.hpp"
#include "out_of_bag.hpp"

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
                    const ForestOptions& options, const RowSampler& draws, TreeRange range,
                    ThreadPool& pool, const std::function<Weights(size_t)>& weights_of) {
  if (range.first > range.last || range.last > options.ntrees) {
    throw InputError("a part of a forest must lie within its ntrees");
  }
  Ensemble forest;
  forest.method = Method::forest;
  forest.loss = options.tree.loss, forest.classes = target.classes.size();
  forest.trees.resize(range.size());
  if (forest.trees.empty()) return forest;

  pool.expect_trees(range.size());
  const TrainingSet data(table, schema, pool);
  TreeBuilder builder(data, options.tree, pool);
  pool.for_each(pool.caller(), range.size(), [&](Worker& worker, size_t i) {
    Sample sample(target, weights_of(range.first + i), table.rows);
    worker.tick(table.rows);
    FlatTree& tree = forest.trees[i];
    tree = builder.grow_on_worker(worker, sample, draws.stream(range.first + i));
    if (options.ccp_alpha > 0) tree = prune_at(tree, options.ccp_alpha, schema, forest);
    pool.finish_tree();
  });
  return forest;
}

Ensemble fit_forest(FitContext& fit, const EarlierTrees& earlier_trees,
                    std::optional<TreeRange> part) {
  const size_t rows = fit.table.rows, features = fit.table.columns.size();
  const ForestOptions options(fit.parameters, fit.schema, fit.target);
  const Bagging bagging(fit.parameters, Weights::from(std::move(fit.weights)), rows,
                        options.bootstrap);
  if ((options.oob_score || options.oob_importance) && !bagging.leaves_rows_out()) {
    throw InputError(
        "out-of-bag results need rows that a tree has not seen; turn bootstrap on, or "
        "set max_samples below 1");
  }
  std::vector<FlatTree> earlier = earlier_trees(options.ntrees);

  ThreadPool pool(fit.runtime, rows * features * options.ntrees);
  Ensemble forest = grow_trees(fit.table, fit.schema, fit.target, options, bagging.row_draws(),
                               part.value_or(TreeRange{earlier.size(), options.ntrees}), pool,
                               [&](size_t tree) { return bagging.weights(tree, fit.target); });
  if (part) return forest;
  forest.trees.insert(forest.trees.begin(), std::make_move_iterator(earlier.begin()),
                      std::make_move_iterator(earlier.end()));
  if (options.oob_score) score_out_of_bag(forest, bagging, fit, pool);
  if (options.oob_importance) permute_out_of_bag(forest, bagging, fit, pool);
  if (options.keep_targets) {
    forest.targets = keep_targets(forest, bagging.row_weights(), fit, pool);
  }
  return forest;
}

Fingerprint Fingerprint::of(const Table& table, const Target& target, const Numbers& weights,
                            size_t first_row) {
  constexpr size_t kBlock = 256;
  const auto stir = [](u64& hash, double value) {
    hash = (hash ^ hash >> 29 ^ bit_cast<u64>(std::isnan(value) ? kMissing : value + 0.0)) *
           0x9e3779b97f4a7c15;
  };
  Fingerprint result;
  for (size_t first = 0; first < table.rows; first += kBlock) {
    const size_t count = std::min(kBlock, table.rows - first);
    u64 hashes[kBlock];
    double cells[kBlock];
    for (size_t i = 0, row = first; i < count; ++i, ++row) {
      hashes[i] = Random(first_row + row).next();
      stir(hashes[i], target.is_classification() ? target.class_of[row] : target.values()[row]);
      if (!weights.empty()) stir(hashes[i], weights[row]);
    }
    for (const Column& column : table.columns) {
      column.read(first, count, cells);
      for (size_t i = 0; i < count; ++i) stir(hashes[i], cells[i]);
    }
    for (size_t i = 0; i < count; ++i) result.sum += Random(hashes[i]).next();
  }
  return result;
}

}  // namespace vectorforge
