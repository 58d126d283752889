#include "single_tree.hpp"

#include "../fitting/tree_parameters.hpp"
#include "../resampling/copies.hpp"
#include "../support/text.hpp"
#include "cross_validation.hpp"
#include "error_pruning.hpp"
#include "leaf_means.hpp"
#include "tree_planning.hpp"

namespace vectorforge {

namespace {

constexpr int kDefaultFolds = 10;

Record path_table(const std::vector<PruningStep>& steps, const Criterion& criterion) {
  Record table;
  Numbers &alphas = table.numbers("ccp_alphas"), &impurities = table.numbers("impurities");
  Numbers& leaves = table.numbers("leaves");
  for (const PruningStep& step : steps) {
    alphas.push_back(std::ldexp(step.alpha, criterion.loss_exponent()));
    impurities.push_back(std::ldexp(step.impurity, criterion.loss_exponent()));
    leaves.push_back(static_cast<double>(step.leaves));
  }
  return table;
}

Record cross_validation_table(const CrossValidation& result, const Criterion& criterion) {
  Record table = path_table(result.steps, criterion);
  for (size_t k = 0; k < result.steps.size(); ++k) {
    table.numbers("error").push_back(std::ldexp(result.error[k], criterion.loss_exponent()));
    table.numbers("standard_error")
        .push_back(std::ldexp(result.standard_error[k], criterion.loss_exponent()));
    table.numbers("chosen").push_back(k == result.chosen);
  }
  return table;
}

ParameterTable decision_tree_parameters() {
  const ParameterTable rest{
      {"ccp_alpha", Parameter::number, 0, at_least(0).or_word("cv").or_word("cv_min"),
       "The cost of a leaf in pruning. \"cv_min\" chooses the one with the least cross-validated "
       "error, and \"cv\" the largest within a standard error of that."},
      mtry_parameter(),
      seed_parameter(),
      n_jobs_parameter(),
      derive_parameter(),
      {"has_class_weights",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether the row weights include class weights."},
      {"surrogates", Parameter::integer, 0, between(0, kMaxSurrogates),
       "How many surrogate splits a node keeps, for rows that lack its column."},
      {"folds", Parameter::integer, kDefaultFolds, between(2, 1000),
       "The number of folds in cross-validated pruning."},
  };
  return concatenate({label_parameters("auto"), tree_parameters(5, true), rest});
}

// The flag describes the row weights, so like them it is not stored in the model.
bool read_has_class_weights(Parameters& parameters) {
  if (!parameters.has("has_class_weights")) return parameters.has("class_weight");
  const bool is_on = parameters.flag("has_class_weights");
  parameters.discard("has_class_weights");
  return is_on || parameters.has("class_weight");
}

// Reads a whole number that is stored only where it differs from its default.
size_t read_unless(Parameters& parameters, const std::string& name, size_t usual) {
  const size_t value = parameters.integer(name);
  if (value == usual) parameters.discard(name);
  return value;
}

// Adds `whole`, pruned at `alpha`. If alpha is above 0, the unpruned tree is kept too.
void add_pruned(FlatTree whole, double alpha, const Schema& schema, const ClassCosts& costs,
                Ensemble& ensemble) {
  if (alpha == 0) return ensemble.trees.push_back(std::move(whole));
  ensemble.trees.push_back(prune_at(whole, alpha, schema, ensemble, costs));
  ensemble.unpruned = std::move(whole);
}

bool has_missing_values(const TrainingSet& data) {
  for (size_t j = 0; j < data.features(); ++j) {
    const Numbers values = read_all(data.table.columns[j], data.table.rows);
    if (std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); }))
      return true;
  }
  return false;
}

Ensemble fit_single_tree(FitContext& fit) {
  Parameters& parameters = fit.parameters;
  const size_t rows = fit.table.rows;
  TreeOptions options = read_tree_options(parameters, fit.schema, fit.labels);
  options.keeps_equal_leaves = fit.extras.is_drop_in;
  const bool takes_least = parameters.is_word("ccp_alpha", "cv_min");
  const bool validates = takes_least || parameters.is_word("ccp_alpha", "cv");
  const double alpha = validates ? 0 : parameters.number("ccp_alpha");
  if (validates) parameters.word("ccp_alpha");
  const Random random = read_feature_sampling(parameters, options, validates).derive(Purpose::tree);

  read_planning(parameters, options);
  options.surrogates = read_unless(parameters, "surrogates", 0);
  if (options.surrogates > 0 && fit.table.sparse)
    parameters.reject("surrogates", "0 for a sparse X");
  const size_t folds = read_unless(parameters, "folds", kDefaultFolds);
  if (!validates) parameters.discard("folds");

  const size_t passes = options.planning == Planning::greedy ? 1 : 1000;
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * passes);
  const TrainingSet data(fit.table, fit.schema, fit.labels, pool, fit.labels.weights);
  Sample sample(fit.target(), Weights::from(fit.labels.weights), rows);
  const bool has_class_weights = read_has_class_weights(parameters);
  options.observations = find_observations(data, sample.weights, has_class_weights, pool);
  TreeBuilder builder(
      data, options, pool,
      plan_splitters(data, sample, alpha, validates ? folds + 1 : 1, pool, options));
  Ensemble ensemble = start_ensemble(SingleTree(), options.criterion, fit.classes(), fit.outcome);
  FlatTree tree = builder.grow(sample, random);
  store_leaf_means(tree, sample.weights, fit, pool.caller());

  if (validates) {
    const Pruner pruner = make_pruner(tree, ensemble, fit.labels.costs);
    // Without missing values, the folds would never use their surrogates.
    if (options.surrogates > 0 && !has_missing_values(data)) options.surrogates = 0;
    CrossValidation result =
        cross_validate(pruner, data, sample, ensemble, builder, folds, random, pool.caller());
    if (ensemble.trees_have_classes())
      fit.results.texts("holdout.measure") = {fit.labels.costs.is_given() ? "mean cost"
                                                                          : "Brier score"};
    if (takes_least) result.chosen = result.least;
    fit.results.add_section("cv.", cross_validation_table(result, *options.criterion));
    ensemble.trees.push_back(
        pruner.prune(result.steps[result.chosen].alpha, fit.schema, *options.criterion));
    ensemble.unpruned = std::move(tree);
  } else {
    add_pruned(std::move(tree), alpha, fit.schema, fit.labels.costs, ensemble);
  }
  return ensemble;
}

CopiesAre copies_in_tree(const Parameters& parameters, bool, bool) {
  const bool validates =
      parameters.is_word("ccp_alpha", "cv") || parameters.is_word("ccp_alpha", "cv_min");
  return validates ? CopiesAre::marked : CopiesAre::ignored;
}

// The alpha at which a fitted tree was pruned.
double fitted_alpha(const Model& model) {
  const Numbers& path = model.results.numbers_in("cv.ccp_alphas");
  const Numbers& chosen = model.results.numbers_in("cv.chosen");
  for (size_t k = 0; k < std::min(path.size(), chosen.size()); ++k) {
    if (chosen[k] != 0) return path[k];
  }
  const Numbers& given = model.parameters.numbers_in("ccp_alpha");
  return given.empty() ? 0 : given.front();
}

// The parameters that a fit with ccp_alpha=alpha stores. It has no folds, so it may need no seed.
Record parameters_at(const Model& model, double alpha) {
  Record stored = model.parameters;
  const Numbers& mtry = stored.numbers_in("mtry");
  const auto* splitter = std::get_if<Texts>(stored.find("splitter"));
  const bool draws = (splitter && *splitter == Texts{"random"}) ||
                     (!mtry.empty() && mtry[0] < static_cast<double>(model.feature_count()));
  const bool had_folds = std::get_if<Texts>(stored.find("ccp_alpha"));
  stored.numbers("ccp_alpha") = {alpha};
  const auto is_unused = [&](const Record::Entry& entry) {
    return entry.name == "folds" || (entry.name == "seed" && had_folds && !draws);
  };
  auto& entries = stored.entries;
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_unused), entries.end());
  return stored;
}

}  // namespace

Learner decision_tree_learner() {
  return {"DecisionTree", decision_tree_parameters(), fit_single_tree, copies_in_tree, kEveryLabel};
}

FlatTree prune_at(const FlatTree& tree, double alpha, const Schema& schema,
                  const Ensemble& ensemble, const ClassCosts& costs) {
  return make_pruner(tree, ensemble, costs)
      .prune(std::ldexp(alpha, -ensemble.criterion->loss_exponent()), schema, *ensemble.criterion);
}

Record pruning_path(const Model& model) {
  const Ensemble& ensemble = model.ensemble;
  return path_table(make_pruner(ensemble.largest_tree(), ensemble, model.costs).path(),
                    *ensemble.criterion);
}

Model prune_model(const Model& model, const Record& arguments) {
  static const ParameterTable table{
      {"alpha", Parameter::number, kNone, at_least(0), "The cost of a leaf."}};
  const Ensemble& whole = model.ensemble;
  if (!whole.combination->is_single_tree()) throw InputError("only a DecisionTree can be pruned");
  if (arguments.find("cp")) return prune_by_errors(model, arguments);
  const double alpha = Parameters(table, arguments).number("alpha");
  Ensemble pruned = start_like(SingleTree(), whole);
  const double least = whole.unpruned ? 0 : fitted_alpha(model);
  if (alpha < least) {
    throw InputError("alpha must be at least " + format_number(least) +
                     ", because this tree was stored without the nodes that were pruned at that "
                     "alpha; fit it again to get a larger tree");
  }
  add_pruned(whole.largest_tree(), alpha, whole.features.describe_all(model.schema), model.costs,
             pruned);
  if (least > 0) pruned.unpruned.reset();
  return {model.type,    parameters_at(model, alpha), model.schema,
          model.classes, std::move(pruned),           kept_leaf_means(model)};
}

}  // namespace vectorforge
