#include "gradient_boosting.hpp"

#include "../automatic/automatic.hpp"
#include "../automatic/taming.hpp"
#include "../boosting/plain.hpp"
#include "../boosting/warm_start.hpp"
#include "../calibration/intervals.hpp"
#include "../data/class_order.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../histogram/bins.hpp"
#include "../model/prediction.hpp"
#include "../objectives/cox.hpp"
#include "../objectives/registry.hpp"
#include "../resampling/bagging.hpp"
#include "../resampling/copies.hpp"
#include "each_target.hpp"

namespace vectorforge {

namespace {

// A parameter that the fit chooses unless it is given. `plain` says what one plain booster takes.
Parameter automatic(Parameter parameter, const std::string& meaning, const std::string& plain) {
  parameter.default_value = "auto", parameter.range = parameter.range.or_word("auto");
  parameter.meaning = meaning + " With a number for ntrees, \"auto\" is " + plain + ".";
  return parameter;
}

ParameterTable boosting_parameters() {
  const ParameterTable rounds{
      {"ntrees", Parameter::integer, "auto", between(1, kMaxTrees).or_word("auto"),
       "The most rounds of one plain booster, or \"auto\" to choose all that is \"auto\" on "
       "held-out rows."},
      objective_parameter("loss"),
      objective_parameter("quantile"),
  };
  ParameterTable shape = shape_parameters(0, 0);
  for (Parameter& row : shape) {
    if (row.name == "max_depth")
      row = automatic(row, row.meaning, "6, or no limit with max_leaf_nodes");
    if (row.name == "min_samples_leaf")
      row = automatic(row, row.meaning, "20, or a quarter of under 80 rows");
  }
  const Parameter rate = learning_rate_parameter(0), rows = max_samples_parameter();
  const ParameterTable rest{
      automatic(rate, rate.meaning, "0.1"),
      automatic({"l2_regularization", Parameter::number, 0, at_least(0), ""},
                "Added to a leaf's hessian sum, which shrinks its value.", "0"),
      {"max_bins", Parameter::limit, 255, between(2, kMaxBins),
       "The most bins of a numeric column. Without a limit, the search is exact."},
      {"early_stopping_rounds", Parameter::limit, kNone, at_least(1),
       "Stops after that many rounds without a lower validation loss."},
      {"validation_fraction", Parameter::number, 0.1, strictly_between(0, 1),
       "The share of rows that one booster holds out for early stopping, if there is no validation "
       "set."},
      automatic(mtry_parameter(), "How many columns each node draws, or below 1 their share.",
                "all"),
      seed_parameter(),
      automatic(rows, rows.meaning, "all"),
      n_jobs_parameter(),
      intervals_parameter(),
      objective_parameter("tweedie_power"),
      metric_parameter(),
      interactions_parameter(),
      warm_start_parameter(),
      derive_parameter(),
  };
  const ParameterTable drop_in{
      {"min_samples_split", Parameter::integer, kNone, at_least(2),
       "Drop-in classes only: the fewest rows in a node that is split."},
      {"min_improvement", Parameter::number, kNone, at_least(0),
       "Drop-in classes only: how much a round must gain to count in early stopping."},
      objective_parameter("huber_quantile"),
      {"oob_losses",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether to record the loss of the rows that a round did not draw."},
      {"stops_by_recent",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether early stopping waits for a round that beats none of the last "
       "few, and keeps every round."},
  };
  return concatenate({label_parameters("auto"), rounds, shape, rest, drop_in});
}

// The baseline hazard that goes with the finished model's risks of the training rows.
Numbers cox_baseline(const FitContext& fit, const Ensemble& ensemble) {
  ScoredRows rows = scored_rows(fit.labels);
  rows.predictions.resize(rows.count);
  const size_t width = fit.table.width();
  const std::vector<u32> used =
      used_features({ensemble.trees.data(), ensemble.trees.size()}, width);
  predict(ensemble, GridReader(fit.table, used), rows.count, width, Output::value,
          ensemble.rounds(), fit.runtime, {rows.predictions.data(), 1, 1},
          {rows.offsets.empty() ? nullptr : rows.offsets.data()});
  const Numbers hazards = baseline_hazards(rows, Weights::from(fit.labels.weights));
  const Numbers& times = fit.outcome.event_times;
  Numbers baseline;
  for (const u32 row : rows.by_time) {
    if (baseline.size() < times.size() && rows.values[row] == times[baseline.size()])
      baseline.push_back(hazards[row]);
  }
  return baseline;
}

void add_intervals(const FitContext& fit, const BoostingRequest& request, BoostingResult& result) {
  // A plain booster may have kept its copies, since asking for intervals changes no prediction.
  Labels labels = fit.labels;
  if (labels.copy_of.empty() && !request.open.rounds)
    merge_copies(find_copies(fit.table, fit.schema, labels, fit.runtime), labels);
  const FitContext merged{fit.table,      fit.schema,  labels, labels, fit.outcome,
                          fit.parameters, fit.runtime, {},     {}};
  const auto on_folds = [&](const Labels& held_out_by) {
    return cross_validate(fit, held_out_by, request, result.boosters);
  };
  calibrate_intervals(merged, result.unseen.empty() ? on_folds(labels) : result.unseen, on_folds,
                      result.ensemble);
}

CopiesAre copies_in_boosting(const Parameters& parameters, bool has_validation,
                             bool has_many_categories) {
  // A row that recurs in another query is not a copy.
  if (needs_queries(parameters)) return CopiesAre::ignored;
  const bool holds_out = !has_validation && parameters.has("early_stopping_rounds");
  return parameters.is_word("ntrees", "auto") || holds_out || has_many_categories
             ? CopiesAre::merged
             : CopiesAre::ignored;
}

Ensemble boost_one_target(FitContext& fit) {
  const bool is_automatic = fit.parameters.is_word("ntrees", "auto");
  const std::optional<Labels> tamed = is_automatic ? tame_extremes(fit) : std::nullopt;
  FitContext own{fit.table,   fit.schema,  tamed ? *tamed : fit.labels,
                 fit.given,   fit.outcome, fit.parameters,
                 fit.runtime, fit.extras,  {}};
  BoostingRequest request = read_boosting_request(own);
  const bool has_log_mean = request.objective->link() == Link::log && !fit.target().is_survival;
  const bool has_tamed_y = tamed && request.objective->link() == Link::identity &&
                           !request.objective->refits_leaves() && !scores_freely(fit.parameters);
  if (is_automatic && !fit.parameters.has("metric") && (has_log_mean || has_tamed_y))
    request.balanced_to = fit.target().values();

  BoostingResult result =
      request.open.rounds ? fit_automatic_boosting(own, request) : fit_one_booster(own, request);
  fit.results = std::move(own.results);
  Ensemble& ensemble = result.ensemble;
  if (request.intervals && fit.extras.validation) {
    calibrate_intervals(fit, ValidationSet(*fit.extras.validation, fit, *request.objective),
                        ensemble);
  } else if (request.intervals) {
    add_intervals(fit, request, result);
  }
  finish_booster(fit, ensemble);
  return std::move(ensemble);
}

Ensemble fit_boosting(FitContext& fit) {
  if (const Model* earlier = fit.extras.earlier) {
    if (!earlier->ensemble.combined_by<ScoreSum>())
      refuse_warm_start("the earlier model is not a booster");
    if (fit.parameters.is_word("ntrees", "auto")) {
      refuse_warm_start("ntrees must be a number above the " +
                        std::to_string(earlier->ensemble.rounds()) + " that it has");
    }
    if (!is_alike(earlier->ensemble.outcome, fit.outcome))
      refuse_warm_start(
          "the columns or the kind of y, or whether there is an offset, have changed");
  }
  if (fit.outcome.targets.empty()) return boost_one_target(fit);
  if (fit.runtime.user.callback) {
    throw InputError(
        "callbacks follow the rounds of one booster, but each column of y has its own; fit a model "
        "for each");
  }
  read_intervals(fit.parameters, fit.labels);
  return boost_each_target(fit, boost_one_target);
}

}  // namespace

// A booster always learns the log-odds of class 1, and negation is exact. So the declared order of
// the classes does not change a probability, even in its last bit.
void finish_booster(const FitContext& fit, Ensemble& ensemble) {
  if (first_class_is_positive(fit.target().classes)) negate_scores(ensemble);
  ensemble.outcome = fit.outcome;
  if (fit.outcome.is_survival()) ensemble.outcome.baseline_hazard = cox_baseline(fit, ensemble);
}

Learner gradient_boosting_learner() {
  return {"GradientBoosting",       boosting_parameters(), fit_boosting,
          copies_in_boosting,       kEveryLabel,
          /*boosts_gradients=*/true};
}

}  // namespace vectorforge
