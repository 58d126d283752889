#include "stopping_metric.hpp"

#include "../data/mode.hpp"

namespace vectorforge {

namespace {

// The chance that a row of the class outscores one of the others, with a half for a tie.
double area_under_curve(const double* scores, u32 label, const ScoredRows& rows,
                        const Weights& weights) {
  std::vector<std::pair<double, u32>> order;
  for (const u32 row : weighted_rows(weights, rows.count)) order.emplace_back(scores[row], row);
  std::sort(order.begin(), order.end());
  double area = 0, all_positive = 0, all_negative = 0;
  for (size_t i = 0; i < order.size();) {
    double positive = 0, negative = 0;
    for (const double score = order[i].first; i < order.size() && !(order[i].first > score); ++i)
      (rows.class_of[order[i].second] == label ? positive : negative) += weights[order[i].second];
    area += positive * (all_negative + negative / 2);
    all_positive += positive, all_negative += negative;
  }
  return all_positive > 0 && all_negative > 0 ? area / all_positive / all_negative : kMissing;
}

}  // namespace

Parameter metric_parameter() {
  return {"metric", Parameter::word, kNone, one_of({"auc", "accuracy", "rmse", "mae"}),
          "What early stopping watches in place of the loss. It joins the history."};
}

StoppingMetric::StoppingMetric(Parameters& parameters, const Objective& objective,
                               const Target& target)
    : name_(parameters.has("metric") ? parameters.word("metric") : ""),
      classes_(target.classes.size()),
      exponent_(target.scale_exponent()) {
  if (name_.empty()) return;
  if (target.is_survival || (name_ == "auc" || name_ == "accuracy") != (classes_ > 0))
    reject_for_mode(parameters, "metric", target.mode());
  if (objective.quantiles().size() > 1)
    parameters.reject("metric", "left out for several quantiles");
}

double StoppingMetric::of(const Objective& objective, const ScoredRows& rows,
                          const Weights& weights) const {
  if (!classes_) return mean_error(objective, rows, weights);
  return name_ == "auc" ? auc(rows, weights) : accuracy(rows, weights);
}

double StoppingMetric::accuracy(const ScoredRows& rows, const Weights& weights) const {
  const double right = sum_over_rows(rows, weights, [&](size_t row) {
    const double* shares = &rows.predictions[row];
    size_t best = classes_ == 2 && *shares > 1 - *shares;
    for (size_t k = 1; classes_ > 2 && k < classes_; ++k)
      best = shares[k * rows.count] > shares[best * rows.count] ? k : best;
    return weights[row] * (best == rows.class_of[row]);
  });
  return right / total_weight(rows, weights);
}

// For more than two classes, it is the mean over the classes that occur of each against the rest.
double StoppingMetric::auc(const ScoredRows& rows, const Weights& weights) const {
  double sum = 0, count = 0;
  for (u32 k = 0; k < (classes_ == 2 ? 1 : classes_); ++k) {
    const double area =
        area_under_curve(&rows.predictions[k * rows.count], classes_ == 2 ? 1 : k, rows, weights);
    if (!std::isnan(area)) sum += area, ++count;
  }
  if (count > 0) return sum / count;
  throw InputError(
      "metric=\"auc\" needs two classes in the training rows and in the held-out ones");
}

double StoppingMetric::mean_error(const Objective& objective, const ScoredRows& rows,
                                  const Weights& weights) const {
  const bool is_squared = name_ == "rmse";
  const double sum = sum_over_rows(rows, weights, [&](size_t row) {
    const double error = rows.predictions.empty()
                             ? objective.residual(rows, row)
                             : objective.scaled(rows.values[row] - rows.predictions[row]);
    return weights[row] * (is_squared ? error * error : std::fabs(error));
  });
  const double total = total_weight(rows, weights);
  return std::ldexp(is_squared ? std::sqrt(sum / total) : sum / total, exponent_);
}

}  // namespace vectorforge
