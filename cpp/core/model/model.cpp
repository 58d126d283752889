#include "model.hpp"

#include "../ensemble/ada_boost.hpp"
#include "../ensemble/boosting/boosting.hpp"
#include "../ensemble/single_tree.hpp"
#include "../support/text.hpp"
#include "container.hpp"

namespace vectorforge {

namespace {

bool same_columns(const Schema& a, const Schema& b) {
  return std::equal(a.features.begin(), a.features.end(), b.features.begin(), b.features.end(),
                    [](const Feature& x, const Feature& y) {
                      return x.name == y.name && x.kind == y.kind && x.levels == y.levels;
                    });
}

std::vector<FlatTree> trees_to_grow_on(const Model& earlier, const Problem& problem, size_t count) {
  const auto refuse = [](const std::string& reason) {
    throw InputError("warm_start cannot add to this forest: " + reason);
  };
  if (earlier.ensemble.method != Method::forest) refuse("the earlier model is not a forest");
  if (count < earlier.ensemble.trees.size()) {
    refuse("ntrees is below the " + std::to_string(earlier.ensemble.trees.size()) + " that it has");
  }
  const Classes& classes = problem.target.classes;
  if (!same_columns(earlier.schema, problem.schema) || earlier.classes.texts != classes.texts ||
      earlier.classes.numbers != classes.numbers) {
    refuse("its columns, categories or classes have changed");
  }
  const auto differs = [](const Record& a, const Record& b, const char* name) {
    return a.find(name) && b.find(name) ? *a.find(name) != *b.find(name)
                                        : a.find(name) != b.find(name);
  };
  const Record& kept = problem.parameters.kept;
  for (const char* name : {"criterion", "quantile"}) {
    if (differs(earlier.parameters, kept, name)) refuse(std::string(name) + " has changed");
  }
  // Out-of-bag results work out again which rows each tree drew.
  if (problem.parameters.flag("oob_score") || problem.parameters.flag("oob_importance")) {
    bool changed = differs(earlier.results, problem.results, "fingerprint");
    for (const char* name : {"seed", "bootstrap", "max_samples", "weighted_draws"}) {
      changed |= differs(earlier.parameters, kept, name);
    }
    if (changed) refuse("out-of-bag results need the same rows, seed, bootstrap and max_samples");
  }
  return earlier.ensemble.trees;
}

Ensemble fit_ensemble(FitRequest& request, Problem& problem) {
  if (request.type == "DecisionTree") return fit_single_tree(problem);
  if (request.type == "GradientBoosting") return fit_boosting(problem, request.validation);
  if (request.type == "AdaBoost") return fit_ada_boost(problem);
  if (request.type != "RandomForest") throw InputError("there is no model " + quoted(request.type));
  problem.results.numbers("fingerprint") = {
      Fingerprint::of(problem.target, problem.weights, problem.table.rows).number()};
  const auto earlier_trees = [&](size_t count) {
    return request.earlier ? trees_to_grow_on(*request.earlier, problem, count)
                           : std::vector<FlatTree>{};
  };
  return fit_forest(problem, earlier_trees, request.part);
}

}  // namespace

const Texts& method_names() {
  static const Texts names{"DecisionTree", "RandomForest", "GradientBoosting", "AdaBoost"};
  return names;
}

void Model::find_used_features() {
  used_features = vectorforge::used_features({ensemble.trees.data(), ensemble.trees.size()},
                                             schema.features.size());
}

Fit fit_model(FitRequest request, const Runtime& runtime) {
  Examples& training = request.training;
  const size_t rows = training.table.rows;
  Parameters parameters(request.parameters);
  Fit fit;
  Model& model = fit.model;
  model.schema = Schema::learn(training.table);
  Target target(std::move(training.response), rows, parameters);
  Problem problem{
      training.table, model.schema,
      target,         combine_weights(std::move(training.weights), rows, target, parameters),
      parameters,     runtime,
      model.results};
  target.ignore_weightless(problem.weights);
  model.ensemble = fit_ensemble(request, problem);
  model.parameters = std::move(parameters.kept);
  model.classes = target.classes;
  model.find_used_features();
  fit.example_rows = target.example_row;
  return fit;
}

Model join_forests(const std::vector<const Model*>& parts) {
  if (parts.empty()) throw InputError("there are no forests to join");
  const Model& first = *parts.front();
  Model joined{first.parameters, first.schema, first.classes, {}, first.results, {}};
  Ensemble& forest = joined.ensemble;
  forest.method = Method::forest;
  forest.loss = first.ensemble.loss, forest.classes = first.ensemble.classes;
  for (const Model* part : parts) {
    if (part->ensemble.method != Method::forest || !same_columns(first.schema, part->schema) ||
        first.classes.size() != part->classes.size()) {
      throw InputError("only forests with the same columns and classes can be joined");
    }
    const std::vector<FlatTree>& trees = part->ensemble.trees;
    forest.trees.insert(forest.trees.end(), trees.begin(), trees.end());
  }
  joined.find_used_features();
  return joined;
}

Model member_tree(const Model& forest, size_t index) {
  const Ensemble& ensemble = forest.ensemble;
  if (ensemble.method != Method::forest || index >= ensemble.trees.size()) {
    throw InputError("the model is not a forest with a tree " + std::to_string(index));
  }
  Model model{forest.parameters, forest.schema, forest.classes, {}, {}, {}};
  model.ensemble.loss = ensemble.loss, model.ensemble.classes = ensemble.classes;
  model.ensemble.trees = {ensemble.trees[index]};
  model.find_used_features();
  return model;
}

Model prune_model(const Model& model, const Record& arguments) {
  if (model.ensemble.method != Method::tree) throw InputError("only a DecisionTree can be pruned");
  double alpha = Parameters(arguments).number("alpha", 0);
  Model pruned = model;
  pruned.ensemble.trees[0] = prune_at(model.ensemble.trees[0], alpha, model.schema, model.ensemble);
  pruned.find_used_features();

  // The parameters become those of a fit that gives this tree.
  ArrayReader before(model.parameters, "ccp_alpha"), path(model.results, "cv.ccp_alphas");
  if (!path.remaining()) alpha = std::max(alpha, before.number());
  for (ArrayReader chosen(model.results, "cv.chosen"); path.remaining();) {
    const double step = path.number();
    if (chosen.number() != 0) alpha = std::max(alpha, step);
  }
  pruned.parameters.numbers("ccp_alpha") = {alpha};
  pruned.results = {};
  return pruned;
}

}  // namespace vectorforge
