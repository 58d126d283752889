#include "forest.hpp"

#include "../../calibration/forest_quantiles.hpp"
#include "../../calibration/intervals.hpp"
#include "../../criteria/registry.hpp"
#include "../../fitting/tree_parameters.hpp"
#include "../../model/intervals.hpp"
#include "../../model/quantiles.hpp"
#include "../../model/survival_curves.hpp"
#include "../../resampling/folds.hpp"
#include "../../tree/DecisionTree.hpp"
#include "../single_tree.hpp"
#include "out_of_bag.hpp"
#include "warm_start.hpp"

namespace vectorforge {

namespace {

// More trees than this hardly change the errors that calibrate intervals.
constexpr size_t kMostTreesInFold = 100;

ParameterTable forest_parameters() {
  const ParameterTable own{
      {"ccp_alpha", Parameter::number, 0, at_least(0), "The cost of a leaf in pruning each tree."},
      {"bootstrap", Parameter::flag, true, {}, "Whether rows are drawn with replacement."},
      {"oob_score",
       Parameter::flag,
       false,
       {},
       "Whether to compute out-of-bag predictions and their score."},
      {"oob_importance",
       Parameter::flag,
       false,
       {},
       "Whether to compute out-of-bag permutation importance."},
      {"keep_targets",
       Parameter::flag,
       false,
       {},
       "Whether to store the training targets, for predict_quantiles."},
      mtry_parameter(),
      max_samples_parameter(),
      seed_parameter(),
      warm_start_parameter(),
      n_jobs_parameter(),
      derive_parameter(),
      intervals_parameter(),
  };
  return concatenate({label_parameters(kNone),
                      {ntrees_parameter(50)},
                      tree_parameters(6),
                      own,
                      BaggingVariants::parameter_rows()});
}

size_t default_mtry(size_t features, Mode mode) {
  const size_t root = static_cast<size_t>(std::sqrt(static_cast<double>(features)));
  return std::min(features, std::max<size_t>(3, mode == Mode::regression ? features / 3 : root));
}

// A rate from a leaf with a few events is mostly noise, and too high, since splits gather the
// events in leaves of little exposure. So unless the user sizes the leaves, each has the exposure
// for this many events at the overall rate.
constexpr double kLeastExpectedEvents = 30;

// `labels` hold rates, weighted by their exposures. A small table can still have eight leaves.
double least_share_of_exposure(const Labels& labels) {
  double events = 0, weight = 0, rows = 0;
  Numbers exposures = labels.offsets;
  choose_kernels().exponentiate({exposures.data(), exposures.size()});
  for (const u32 row : weighted_rows({labels.weights}, labels.rows))
    events += labels.weights[row] * labels.target().values()[row],
        weight += labels.weights[row] / exposures[row], ++rows;
  return std::min(0.125,
                  kLeastExpectedEvents /
                      (events / weight * (rows + static_cast<double>(labels.merged_copies))));
}

CopiesAre copies_in_forest(const Parameters& parameters, bool, bool has_many_categories) {
  const bool draws_rows =
      parameters.raw_numbers("bootstrap") != Numbers{0} || parameters.has("max_samples");
  return draws_rows || has_many_categories ? CopiesAre::merged : CopiesAre::ignored;
}

// Each held-out row's prediction by a forest that is grown on the rest of its fold.
Numbers cross_validate(const FitContext& fit, const Labels& labels, ForestOptions options,
                       ThreadPool& pool) {
  const Weights weights = Weights::from(labels.weights);
  options.ntrees = std::min(options.ntrees, kMostTreesInFold);
  const Random seed(fit.parameters.integer("seed"));
  Numbers unseen(labels.rows, kMissing);
  for (const Fold& fold :
       Folds(labels, weights, 4, 4, Dealing::stratified, seed, pool.caller()).all()) {
    const size_t all_rows = weighted_rows(weights, labels.rows).size() + labels.merged_copies;
    const Bagging bagging(fit.parameters, weights_of(fold.training, weights, labels.rows),
                          labels.rows, options.bootstrap, {}, {}, all_rows - fold.training.size());
    const Ensemble forest =
        grow_trees(fit.table, fit.schema, labels, options, bagging.sampler(), {0, options.ntrees},
                   pool, [&](size_t tree) { return bagging.weights(tree, labels.target()); });
    const Numbers values =
        predict_numbers(forest, pick_rows(fit.table, fold.held_out), fit.runtime);
    for (size_t i = 0; i < values.size(); ++i) unseen[fold.held_out[i]] = values[i];
  }
  return unseen;
}

Ensemble fit_forest(FitContext& fit) {
  const size_t rows = fit.table.rows;
  ForestOptions options(fit.parameters, fit.schema, fit.labels);
  options.tree.keeps_equal_leaves = fit.extras.is_drop_in;
  // A fallback draws rows and not groups, so that a cluster can grow it from gathered rows.
  const bool draws_groups = !fit.extras.is_fallback || fit.extras.has_users_groups;
  const Bagging bagging(fit.parameters, Weights::from(fit.labels.weights), rows, options.bootstrap,
                        BaggingVariants::read(fit.parameters),
                        draws_groups ? fit.labels.groups : Numbers{}, fit.labels.merged_copies);
  if ((options.oob_score || options.oob_importance || options.intervals) &&
      !bagging.leaves_rows_out()) {
    throw InputError(
        std::string(options.intervals ? "intervals" : "out-of-bag results") +
        " need rows that a tree has not seen; turn bootstrap on, or set max_samples below 1");
  }
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * options.ntrees);
  fit.results.numbers("fingerprint") = {Fingerprint::of(fit.table, fit.labels, 0, pool).number()};
  std::vector<FlatTree> earlier;
  if (fit.extras.earlier) earlier = warm_start_trees(*fit.extras.earlier, fit, options.ntrees);

  const TreeRange range = fit.extras.part.value_or(TreeRange{earlier.size(), options.ntrees});
  Ensemble forest = grow_trees(
      fit.table, fit.schema, fit.labels, options, bagging.sampler(), range, pool,
      [&](size_t tree) { return bagging.weights(tree, fit.target()); }, fit.outcome);
  if (fit.extras.part) return forest;
  forest.trees.insert(forest.trees.begin(), std::make_move_iterator(earlier.begin()),
                      std::make_move_iterator(earlier.end()));
  if (options.oob_score) score_out_of_bag(forest, bagging, fit, pool);
  if (options.oob_importance) permute_out_of_bag(forest, bagging, fit, pool);
  if (options.keep_targets) {
    std::vector<u32> kept;
    forest.targets =
        keep_targets(forest, fit.table, fit.target(), bagging.row_weights(), pool, kept);
    // A warm start on other rows leaves no fingerprint, and no way to tell which rows a tree saw.
    if (bagging.leaves_rows_out() && !fit.results.numbers_in("fingerprint").empty())
      forest.targets.calibration =
          calibrate_quantiles(forest.targets, kept, bagging, fit.labels.groups, pool.caller());
  }
  if (options.intervals) {
    const auto on_folds = [&](const Labels& labels) {
      return cross_validate(fit, labels, options, pool);
    };
    const bool has_unseen_rows = draws_groups && fit.labels.times.empty();
    calibrate_intervals(fit,
                        has_unseen_rows ? predict_out_of_bag(forest, bagging, fit.table, pool)
                                        : on_folds(fit.labels),
                        on_folds, forest);
  }
  return forest;
}

}  // namespace

Learner random_forest_learner() {
  return {"RandomForest", forest_parameters(), fit_forest, copies_in_forest, kEveryLabel};
}

ForestOptions::ForestOptions(Parameters& parameters, const Schema& schema, const Labels& labels)
    : ntrees(parameters.integer("ntrees")),
      tree(read_tree_options(parameters, schema, labels)),
      ccp_alpha(parameters.number("ccp_alpha")),
      bootstrap(parameters.flag("bootstrap")),
      oob_score(parameters.flag("oob_score")),
      oob_importance(parameters.flag("oob_importance")),
      keep_targets(parameters.flag("keep_targets")),
      intervals(read_intervals(parameters, labels)) {
  const size_t features = schema.features.size();
  const bool classifies = labels.target().is_classification();
  tree.mtry = parameters.has("mtry") ? read_mtry(parameters, features)
                                     : default_mtry(features, labels.target().mode());
  tree.draws_features = true;
  tree.category_test = kEnsembleCategoryTest;
  if (!labels.offsets.empty() && tree.min_samples_leaf == 1 && tree.min_weight_fraction_leaf == 0)
    tree.min_weight_fraction_leaf = least_share_of_exposure(labels);
  if (keep_targets) require_plain_numbers(labels, "keep_targets");
  if (keep_targets && classifies) throw InputError("keep_targets is for regression only");
}

Ensemble grow_trees(const Table& table, const Schema& schema, const Labels& labels,
                    const ForestOptions& options, const RowSampler& sampler, TreeRange range,
                    ThreadPool& pool, const std::function<Weights(size_t)>& weights_of,
                    const Outcome& outcome) {
  if (range.first > range.last || range.last > options.ntrees) {
    throw InputError("a part of a forest must lie within its ntrees");
  }
  const Target& target = labels.target();
  const size_t classes = outcome.targets.empty() ? target.classes.size() : 0;
  Ensemble forest = start_ensemble(TreeMean(), options.tree.criterion, classes, outcome);
  forest.trees.resize(range.size());
  if (forest.trees.empty()) return forest;

  pool.expect_trees(range.size());
  const TrainingSet data(table, schema, labels, pool);
  TreeBuilder builder(data, options.tree, pool);
  pool.for_each(pool.caller(), range.size(), [&](Worker& worker, size_t i) {
    Sample sample(target, weights_of(range.first + i), table.rows);
    worker.tick(table.rows);
    FlatTree& tree = forest.trees[i];
    tree = builder.grow_on_worker(worker, sample, sampler.stream(range.first + i));
    if (options.ccp_alpha > 0) tree = prune_at(tree, options.ccp_alpha, schema, forest);
    pool.finish_trees(1);
  });
  return forest;
}

Model join_forests(const std::vector<const Model*>& parts) {
  if (parts.empty()) throw InputError("there are no forests to join");
  const Model& first = *parts.front();
  Ensemble forest = start_like(TreeMean(), first.ensemble);
  for (const Model* part : parts) {
    if (!part->ensemble.combined_by<TreeMean>() || first.schema.features != part->schema.features ||
        first.classes.size() != part->classes.size() ||
        !is_alike(forest.outcome, part->ensemble.outcome) ||
        has_log_risks(forest) != has_log_risks(part->ensemble) ||
        forest.outcome.event_times != part->ensemble.outcome.event_times) {
      throw InputError("only forests with the same columns and classes can be joined");
    }
    const std::vector<FlatTree>& trees = part->ensemble.trees;
    forest.trees.insert(forest.trees.end(), trees.begin(), trees.end());
  }
  return {first.type,    first.parameters,  first.schema,
          first.classes, std::move(forest), first.results};
}

Model member_tree(const Model& model, size_t index, double learning_rate) {
  const Ensemble& all = model.ensemble;
  if (index >= all.trees.size()) throw InputError("the model has no tree " + std::to_string(index));
  const bool is_boosted = !all.trees_predict_y();
  Ensemble one = start_like(SingleTree(), all);
  // A tree of scores becomes a regression tree.
  if (is_boosted)
    one.criterion = make_criterion({"squared_error"}), one.classes = 0, one.outcome = {};
  one.trees = {all.trees[index]};
  for (FlatNode& node : one.trees[0].nodes) {
    if (is_boosted && node.is_leaf()) node.value /= learning_rate;
  }
  return {"DecisionTree", is_boosted ? Record{} : model.parameters, model.schema,
          is_boosted ? Classes{} : model.classes, std::move(one)};
}

}  // namespace vectorforge
