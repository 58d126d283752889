#include "stopping_metric.hpp"

#include "../data/mode.hpp"

namespace vectorforge {

Parameter metric_parameter() {
  Texts names;
  for (const Metric& metric : metrics()) {
    if (metric.stops_boosting) names.push_back(metric.name);
  }
  return {"metric", Parameter::word, kNone, one_of(std::move(names)),
          "What early stopping watches in place of the loss. It joins the history."};
}

StoppingMetric::StoppingMetric(Parameters& parameters, const Objective& objective,
                               const Target& target)
    : name_(parameters.has("metric") ? parameters.word("metric") : ""),
      classes_(target.classes.size()),
      exponent_(target.scale_exponent()) {
  if (name_.empty()) return;
  if (target.is_survival || (find_metric(name_).takes == Metric::numbers) == (classes_ > 0))
    reject_for_mode(parameters, "metric", target.mode());
  if (objective.quantiles().size() > 1)
    parameters.reject("metric", "left out for several quantiles");
}

double StoppingMetric::of(const Objective&, const ScoredRows& rows, const Weights& weights) const {
  const Metric& metric = find_metric(name_);
  Predictions y{rows.count, weights, Summation::by_chunk, rows.shard};
  // Under the identity link the predictions are the scores, which are in the objective's unit.
  y.is_scaled = rows.predictions.empty(), y.exponent = exponent_;
  y.actual = rows.values, y.predicted = (y.is_scaled ? rows.scores : rows.predictions).data();
  y.classes = classes_, y.actual_class = rows.class_of;
  if (metric.takes == Metric::labels) y.predicted_class.resize(rows.count);
  for (size_t row = 0; row < y.predicted_class.size(); ++row) {
    const double* shares = y.predicted + row;
    u32 best = classes_ == 2 && *shares > 1 - *shares;
    for (u32 k = 1; classes_ > 2 && k < classes_; ++k)
      best = shares[k * rows.count] > shares[best * rows.count] ? k : best;
    y.predicted_class[row] = best;
  }
  const double value = metric.of(y);
  if (metric.takes != Metric::shares || !std::isnan(value)) return value;
  throw InputError("metric=\"" + name_ +
                   "\" needs two classes in the training rows and in the held-out ones");
}

}  // namespace vectorforge
