#include "fit.hpp"

#include "../baselines/array_parameters.hpp"
#include "../boosting/request.hpp"
#include "../boosting/warm_start.hpp"
#include "../data/training_set.hpp"
#include "../fitting/class_count.hpp"
#include "../fitting/implied_mode.hpp"
#include "../fitting/label_parameters.hpp"
#include "../fitting/tree_labels.hpp"
#include "../io/storage.hpp"
#include "../learners/fit_on_features.hpp"
#include "../learners/implied_loss.hpp"
#include "../learners/overlap.hpp"
#include "../model/abridging.hpp"
#include "../resampling/copies.hpp"
#include "../resampling/long_queries.hpp"
#include "../support/text.hpp"

namespace vectorforge {

static void adopt_classes(const Model& earlier, Labels& labels) {
  Target& target = labels.target();
  const std::vector<u32> before = target.class_of;
  if (target.is_classification() != (earlier.classes.size() > 0))
    refuse_warm_start("its mode has changed");
  try {
    target.adopt_classes(earlier.classes);
  } catch (const InputError& error) {
    refuse_warm_start(error.what());
  }
  if (labels.class_factors.empty()) return;
  Numbers factors(target.classes.size(), 1);
  for (size_t row = 0; row < before.size(); ++row)
    factors[target.class_of[row]] = labels.class_factors[before[row]];
  labels.class_factors = std::move(factors);
}

// A column that the core made itself, or that holds only numbers, may have no host.
static const Host& host_of(const Table& table) {
  for (const Column& column : table.columns) {
    if (column.host != &kNoHost) return *column.host;
  }
  return kNoHost;
}

Fit fit_model(FitRequest request, const Runtime& runtime) {
  const Learner* learner = find_learner(request.type);
  if (!learner) throw InputError("there is no model " + quoted(request.type));
  Table& table = request.training.table;
  Parameters parameters(
      learner->parameters,
      with_implied_loss(*learner,
                        with_implied_mode(std::move(request.parameters), request.training.labels),
                        request.training.labels, table.rows, request.extras.earlier));
  const Host& host = host_of(table);
  // A booster goes on with new rows, which need not have its categories or all of its classes.
  const Model* extended = learner->boosts_gradients ? request.extras.earlier : nullptr;
  Schema schema = extended ? extended->schema.extended(table) : Schema::learn(table);
  // A forest's earlier trees must number the labels as this fit does.
  std::optional<Model> relabelled;
  const Model* earlier = request.extras.earlier;
  if (earlier && !extended && !earlier->schema.omitted_labels.empty())
    request.extras.earlier = &relabelled.emplace(with_labels(*earlier, schema));
  learner->labels.check(request.training.labels, learner->name);
  Labels given = read_labels(std::move(request.training.labels), table.rows, parameters);
  if (extended) adopt_classes(*extended, given);
  given.costs = read_class_costs(parameters, given.targets);
  if (!extended) refuse_ids(given, table.rows, learner->boosts_gradients);
  request.extras.is_drop_in =
      parameters.has("independent_rows") && parameters.flag("independent_rows");
  parameters.discard("independent_rows");
  const CopiesAre copies =
      learner->copies(parameters, request.extras.validation.has_value(), has_many_levels(schema));
  if (copies != CopiesAre::ignored && !request.extras.is_drop_in) {
    given.copy_of = find_copies(table, schema, given, runtime);
    place_copies_with_firsts(given);
    if (copies == CopiesAre::merged) merge_copies(given.copy_of, given);
  }
  if (needs_queries(parameters) && relies_on_validation(parameters) && !request.extras.validation)
    divide_dominant_query(given);
  if (boosts_automatically(parameters) && ranks(parameters)) divide_long_queries(given);
  const Outcome outcome = Outcome::of(given);
  const std::optional<Labels> derived =
      learner->boosts_gradients ? std::nullopt : derive_tree_labels(given, parameters);

  FitContext fit{table,      schema,  derived ? *derived : given, given, outcome,
                 parameters, runtime, std::move(request.extras),  {}};
  if (fit.extras.validation && !fit.extras.is_drop_in && relies_on_validation(parameters) &&
      !needs_queries(parameters))
    leave_out_overlap(*fit.extras.validation, table, schema, given, runtime);
  Ensemble ensemble = fit_on_features(*learner, fit);
  std::vector<u32> example_rows;
  for (const Target& target : given.targets)
    example_rows.insert(example_rows.end(), target.example_row.begin(), target.example_row.end());
  if (relabelled) schema.omitted_labels = relabelled->schema.omitted_labels;
  Model model(learner->name, parameters.stored(), std::move(schema),
              fit.classes() ? given.target().classes : Classes{}, std::move(ensemble),
              std::move(fit.results));
  // The parts of a forest keep all labels until they are joined.
  if (!fit.extras.part) model = abridged(std::move(model), host);
  return {loadable(std::move(model)), std::move(example_rows)};
}

Record parameter_table(const std::string& type) {
  if (const Learner* learner = find_learner(type)) return describe_parameters(learner->parameters);
  return describe_parameters(array_parameters(array_type(type)));
}

}  // namespace vectorforge
