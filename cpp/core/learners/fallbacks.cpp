#include "fallbacks.hpp"

#include "../boosting/derived_tables.hpp"
#include "../boosting/request.hpp"
#include "../data/training_set.hpp"
#include "../explain/importance.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../resampling/folds.hpp"
#include "../resampling/groups.hpp"

namespace vectorforge {

namespace {

// Below this share of the importance, an unseen label costs little more than a missing one.
constexpr double kLeastImportance = 0.05;
// On a larger table, a fallback gets a quarter of the trees, so that it adds little to the fit.
constexpr size_t kMostRowsForFullFallback = 50'000;

// The column's labels as groups. A row without a label is a group of its own.
Numbers labels_as_groups(const Column& column, const Labels& labels) {
  Numbers groups = read_all(column, labels.rows);
  const size_t first = labels.shard->prefix_sum({labels.rows})[0];
  for (size_t row = 0; row < labels.rows; ++row) {
    if (std::isnan(groups[row])) groups[row] = -1 - static_cast<double>(first + row);
  }
  return groups;
}

Ensemble fit_fallback(const Learner& learner, const FitContext& fit, u32 column,
                      const Parameters& parameters, const std::optional<Examples>& validation) {
  // The searched features may look the label up, but its words serve a new label too.
  const DerivedTables* derived = fit.extras.derived;
  const bool is_narrower = derived && derived->simple;
  Table table = is_narrower ? derived->simple->table : fit.table;
  table.columns[column] = blank_column();
  const Schema schema = without_column(is_narrower ? derived->simple->schema : fit.schema, column);
  const auto fit_on = [&](const Labels& labels, bool has_users_groups) {
    Parameters unread = parameters;
    FitContext own{table,       schema, labels,      fit.given,
                   fit.outcome, unread, fit.runtime, {validation, nullptr, {}, fit.extras.binned},
                   {}};
    own.extras.is_fallback = true, own.extras.has_users_groups = has_users_groups;
    own.extras.derived = derived;
    return learner.fit(own);
  };
  if (!fit.labels.groups.empty()) return fit_on(fit.labels, true);
  Labels grouped = fit.labels;
  grouped.groups = labels_as_groups(fit.table.columns[column], grouped);
  // These groups are not the user's, so it is no error if they cannot be held out.
  try {
    return fit_on(grouped, false);
  } catch (const TooFewRows&) {
    return fit_on(fit.labels, true);
  }
}

}  // namespace

std::vector<u32> fallback_columns(const Ensemble& ensemble, const Schema& schema,
                                  const FeatureMap& features) {
  std::vector<u32> columns;
  for (u32 j = 0; !ensemble.combination->is_single_tree() && j < schema.features.size(); ++j) {
    if (has_many_levels(schema.features[j])) columns.push_back(j);
  }
  if (columns.empty()) return columns;
  Numbers importance = impurity_importance(ensemble, schema);
  features.for_each_share([&](size_t column, size_t feature, double share) {
    if (is_lookup(features.kind(feature))) importance[column] += share * importance[feature];
  });
  std::stable_sort(columns.begin(), columns.end(),
                   [&](u32 a, u32 b) { return importance[a] > importance[b]; });
  while (!columns.empty() &&
         (columns.size() > kMaxFallbacks || importance[columns.back()] < kLeastImportance))
    columns.pop_back();
  return columns;
}

Parameters fallback_parameters(const Ensemble& ensemble, Parameters parameters, size_t rows) {
  for (const char* name : {"oob_score", "oob_importance"}) parameters.replace(name, 0);
  // A callback may have stopped a plain booster.
  if (!ensemble.trees_predict_y() && !parameters.is_word("ntrees", "auto") &&
      !parameters.has("early_stopping_rounds"))
    parameters.replace("ntrees", static_cast<double>(ensemble.rounds()));
  if (rows <= kMostRowsForFullFallback || parameters.is_word("ntrees", "auto") ||
      ensemble.combined_by<WeightedVote>())
    return parameters;
  const size_t trees = parameters.integer("ntrees"),
               fewer = std::max(std::min<size_t>(trees, 10), trees / 4);
  parameters.replace("ntrees", static_cast<double>(fewer));
  if (ensemble.trees_predict_y()) return parameters;
  const double rate = parameters.is_word("learning_rate", "auto")
                          ? kPlainLearningRate
                          : parameters.number("learning_rate");
  const double longer = rate * static_cast<double>(trees) / static_cast<double>(fewer);
  parameters.replace("learning_rate", std::max(rate, std::min(longer, 0.5)));
  return parameters;
}

Schema without_column(Schema schema, u32 column) {
  schema.features[column].kind = Kind::empty, schema.features[column].levels = {};
  return schema;
}

void note_holdout(const Labels& labels, bool has_validation, Record& results) {
  Texts by;
  if (!labels.groups.empty()) by.push_back("groups");
  if (!labels.times.empty()) by.push_back("time");
  if (has_validation) by = {"validation"};
  if (by.empty() && (results.find("history.validation") || results.find("additive.loss")))
    by = {"chance"};
  if (!by.empty()) results.texts("holdout.by") = by;
  size_t copies = labels.merged_copies;
  for (size_t row = 0; labels.merged_copies == 0 && row < labels.copy_of.size(); ++row)
    copies += labels.copy_of[row] != row;
  if (copies) results.numbers("holdout.copies") = {static_cast<double>(copies)};
}

Ensemble fit_with_fallbacks(const Learner& learner, FitContext& fit) {
  check_groups_and_times(fit.labels, needs_queries(fit.parameters));

  // A fit settles its parameters and uses up its validation set, so fallbacks start from copies.
  const Parameters parameters = fit.parameters;
  const std::optional<Examples> validation = fit.extras.validation;
  Ensemble ensemble = learner.fit(fit);
  if (fit.extras.is_drop_in) return ensemble;
  note_holdout(fit.labels, validation.has_value(), fit.results);
  if (fit.extras.part || !learner.has_fallbacks) return ensemble;
  for (const u32 column : fallback_columns(
           ensemble, fit.schema, fit.extras.derived ? fit.extras.derived->map : FeatureMap())) {
    const size_t rows =
        fit.labels.shard->total(weighted_rows({fit.labels.weights}, fit.table.rows).size());
    Ensemble other = fit_fallback(learner, fit, column,
                                  fallback_parameters(ensemble, parameters, rows), validation);
    ensemble.fallbacks.push_back({column, std::make_shared<const Ensemble>(std::move(other))});
  }
  return ensemble;
}

}  // namespace vectorforge
