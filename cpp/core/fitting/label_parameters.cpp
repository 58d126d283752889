#include "label_parameters.hpp"

#include "../data/class_order.hpp"
#include "../data/weights.hpp"
#include "../support/text.hpp"

namespace vectorforge {

ParameterTable label_parameters(Parameter::Default default_mode) {
  return {
      mode_parameter(default_mode),
      {"class_weight", Parameter::numbers, kNone, at_least(0).or_word("balanced"),
       "A factor for each class, by label or in the classes' order, on the weights of its rows."},
      {"independent_rows",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether every row counts on its own, even a copy of another."},
      cost_parameter(),
  };
}

Labels read_labels(std::vector<LabelColumn> columns, size_t rows, Parameters& parameters,
                   std::optional<size_t> represented) {
  Labels labels(std::move(columns), rows, read_mode(parameters));
  const Target& target = labels.target();
  const auto absent = std::count(labels.weights.begin(), labels.weights.end(), 0.0);
  for (const Target& each : labels.targets)
    each.check_class_codes(represented.value_or(rows - static_cast<size_t>(absent)));
  parameters.resolve("mode", mode_name(target.mode()));
  const bool by_class = parameters.has("class_weight");
  if (by_class) {
    if (labels.targets.size() > 1)
      parameters.reject("class_weight", "left out for several columns of y; use sample_weight");
    labels.class_factors = read_class_weights(target, labels.weights, parameters);
    apply_class_weights(labels.class_factors, target.class_of, labels.weights);
  }
  require_positive_weight(labels.weights, by_class ? "class_weight" : "sample_weight");
  for (Target& each : labels.targets) each.ignore_zero_weights(labels.weights);
  return labels;
}

Numbers read_class_weights(const Target& target, const Numbers& weights, Parameters& parameters) {
  if (!target.is_classification()) reject_for_mode(parameters, "class_weight", target.mode());
  if (parameters.is_word("class_weight", "balanced")) {
    parameters.word("class_weight");
    Numbers counts(target.class_of.size(), 1);
    for (size_t row = 0; row < weights.size(); ++row) counts[row] = weights[row] > 0;
    return balanced_weights(target, counts);
  }
  // The weights are listed and stored in the classes' declared order.
  const std::vector<size_t> ranks = declared_ranks(target.classes);
  const auto find_rank = [&](const std::string& label) -> std::optional<size_t> {
    const std::optional<size_t> found = target.classes.find(label);
    return found ? ranks[*found] : found;
  };
  const Numbers listed = parameters.per_item("class_weight", ranks.size(), "class", 1, find_rank);
  Numbers factors;
  for (const size_t rank : ranks) factors.push_back(listed[rank]);
  for (const double factor : factors) {
    if (!(factor >= 0 && factor < kInfinity))
      parameters.reject("class_weight", "finite and not negative");
  }
  return factors;
}

void apply_class_weights(const Numbers& factors, const std::vector<u32>& class_of,
                         Numbers& weights) {
  weights.resize(class_of.size(), 1);
  for (size_t row = 0; row < weights.size(); ++row) {
    weights[row] *= factors[class_of[row]];
    if (std::isfinite(weights[row])) continue;
    throw InputError("sample_weight times class_weight must be finite, but overflows in " +
                     row_name(row) + "; scale either of them down");
  }
}

void require_positive_weight(const Numbers& weights, const std::string& source) {
  const auto is_positive = [](double weight) { return weight > 0; };
  if (weights.empty() || std::any_of(weights.begin(), weights.end(), is_positive)) return;
  throw InputError(source +
                   " leaves every row with a weight of zero; at least one must be positive");
}

Parameter intervals_parameter() {
  return {"intervals",
          Parameter::flag,
          false,
          {},
          "Whether to calibrate predict_interval on held-out rows."};
}

void require_plain_numbers(const Labels& labels, const std::string& option) {
  const auto refuse = [&](const char* what) {
    throw InputError(option + " does not go with " + what);
  };
  if (labels.target().is_survival) refuse("a survival y; use predict_survival");
  if (labels.targets.size() > 1) refuse("several columns of y");
  if (!labels.offsets.empty()) refuse("an offset");
}

bool read_intervals(Parameters& parameters, const Labels& labels) {
  if (!parameters.flag("intervals")) return parameters.discard("intervals"), false;
  require_plain_numbers(labels, "intervals");
  if (labels.target().is_classification()) {
    throw InputError(
        "intervals are for regression only; use predict_proba for classes, or give "
        "mode=\"regression\"");
  }
  return true;
}

}  // namespace vectorforge
