#include "stopping_metric.hpp"

#include "../data/class_order.hpp"
#include "../data/mode.hpp"

namespace vectorforge {

Parameter metric_parameter() {
  Texts names;
  for (const Metric& metric : metrics()) {
    if (metric.stops_boosting) names.push_back(metric.name);
  }
  return {
      "metric", Parameter::word, kNone, one_of(std::move(names)).or_word(kFunction),
      "What early stopping watches in place of the loss. It joins the history. A function takes "
      "y and the predictions, and returns a number that is lower for better ones."};
}

StoppingMetric::StoppingMetric(Parameters& parameters, const Objective& objective,
                               const Target& target)
    : name_(parameters.has("metric") ? parameters.word("metric") : ""), target_(&target) {
  if (name_.empty()) return;
  if (target.is_survival) reject_for_mode(parameters, "metric", target.mode());
  if (objective.quantiles().size() > 1)
    parameters.reject("metric", "left out for several quantiles");
  if (name_ == kFunction) {
    name_ = "metric";
    return;
  }
  named_ = &find_metric(name_);
  if (named_->takes == Metric::rankings && !target.is_classification())
    check_relevance(target, "metric=\"ndcg\"");
  if ((named_->takes == Metric::numbers || named_->takes == Metric::rankings) ==
      target.is_classification())
    reject_for_mode(parameters, "metric", target.mode());
}

double StoppingMetric::as_error(double value) const {
  return named_ && named_->takes != Metric::numbers ? 1 - value : value;
}

double StoppingMetric::of(const Objective& objective, const ScoredRows& rows,
                          const Weights& weights, size_t round, Worker& worker) const {
  if (named_) return by_name(objective, rows, weights);
  const Record arguments = user_arguments(objective, rows, weights);
  double value = kMissing;
  worker.in_host([&](const UserFunctions& user) { value = user.metric(arguments); });
  if (std::isfinite(value)) return value;
  throw InputError("in round " + std::to_string(round) +
                   ", the metric function did not return one finite number; return only "
                   "its value, with the sign that makes lower better");
}

Record StoppingMetric::user_arguments(const Objective& objective, const ScoredRows& rows,
                                      const Weights& weights) const {
  const std::vector<u32> kept = weighted_rows(weights, rows.count);
  const Classes& classes = target_->classes;
  Record arguments = classes.size() ? describe_classes(classes) : Record{};
  Numbers &y = arguments.numbers("y"), &predictions = arguments.numbers("prediction");
  for (const u32 row : kept) y.push_back(classes.size() ? rows.class_of[row] : rows.values[row]);
  for (size_t first = 0; first < rows.scores.size(); first += rows.count) {
    for (const u32 row : kept) {
      predictions.push_back(rows.predictions.empty() ? objective.to_model(rows.scores[first + row])
                                                     : rows.predictions[first + row]);
    }
  }
  return arguments;
}

double StoppingMetric::by_name(const Objective& objective, const ScoredRows& rows,
                               const Weights& weights) const {
  const size_t classes = target_->classes.size();
  Predictions y{rows.count, weights, Summation::by_chunk, rows.shard};
  // Under the identity link the predictions are the scores, which are in the objective's unit.
  y.exponent = target_->scale_exponent();
  y.is_scaled = rows.predictions.empty() && objective.exponents().score == y.exponent;
  y.actual = rows.values;
  y.predicted = (rows.predictions.empty() ? rows.scores : rows.predictions).data();
  y.classes = classes, y.actual_class = rows.class_of;
  y.positive = !first_class_is_positive(target_->classes);
  if (named_->takes == Metric::rankings) y.queries = &rows.queries();
  if (named_->takes == Metric::labels) y.predicted_class.resize(rows.count);
  for (size_t row = 0; row < y.predicted_class.size(); ++row) {
    const double* shares = y.predicted + row;
    u32 best = classes == 2 && *shares > 1 - *shares;
    for (u32 k = 1; classes > 2 && k < classes; ++k)
      best = shares[k * rows.count] > shares[best * rows.count] ? k : best;
    y.predicted_class[row] = best;
  }
  const double value = named_->of(y);
  if (named_->takes != Metric::shares || !std::isnan(value)) return value;
  throw InputError("metric=\"" + name_ +
                   "\" needs two classes in the training rows and in the held-out ones");
}

}  // namespace vectorforge
