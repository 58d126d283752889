#include "model.hpp"

#include "../io/container.hpp"
#include "../learners/ada_boost.hpp"
#include "../learners/boosting/boosting.hpp"
#include "../learners/forest/warm_start.hpp"
#include "../learners/single_tree.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

Ensemble fit_ensemble(FitRequest& request, FitContext& fit) {
  if (request.type == "DecisionTree") return fit_single_tree(fit);
  if (request.type == "GradientBoosting") return fit_boosting(fit, request.validation);
  if (request.type == "AdaBoost") return fit_ada_boost(fit);
  if (request.type != "RandomForest") throw InputError("there is no model " + quoted(request.type));
  fit.results.numbers("fingerprint") = {
      Fingerprint::of(fit.table, fit.target, fit.weights).number()};
  const auto earlier_trees = [&](size_t count) {
    return request.earlier ? warm_start_trees(*request.earlier, fit, count)
                           : std::vector<FlatTree>{};
  };
  return fit_forest(fit, earlier_trees, request.part);
}

}  // namespace

const Texts& method_names() {
  static const Texts names{"DecisionTree", "RandomForest", "GradientBoosting", "AdaBoost"};
  return names;
}

void Model::find_used_features() {
  reads_only_numbers =
      std::all_of(schema.features.begin(), schema.features.end(), [](const Feature& feature) {
        return feature.kind == Kind::number || feature.kind == Kind::empty;
      });
  used_features = vectorforge::used_features({ensemble.trees.data(), ensemble.trees.size()},
                                             schema.features.size());
}

Fit fit_model(FitRequest request, const Runtime& runtime) {
  Examples& training = request.training;
  const size_t rows = training.table.rows;
  Parameters parameters(request.parameters);
  Fit result;
  Model& model = result.model;
  model.schema = Schema::learn(training.table);
  Target target(std::move(training.response), rows, parameters);
  FitContext fit{
      training.table, model.schema,
      target,         combine_weights(std::move(training.weights), rows, target, parameters),
      parameters,     runtime,
      model.results};
  target.ignore_weightless(fit.weights);
  model.ensemble = fit_ensemble(request, fit);
  model.parameters = std::move(parameters.kept);
  model.classes = target.classes;
  model.find_used_features();
  result.example_rows = target.example_row;
  return result;
}

Model join_forests(const std::vector<const Model*>& parts) {
  if (parts.empty()) throw InputError("there are no forests to join");
  const Model& first = *parts.front();
  Model joined{first.parameters, first.schema, first.classes, {}, first.results, {}};
  Ensemble& forest = joined.ensemble;
  forest.method = Method::forest;
  forest.loss = first.ensemble.loss, forest.classes = first.ensemble.classes;
  for (const Model* part : parts) {
    if (part->ensemble.method != Method::forest || first.schema.features != part->schema.features ||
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
