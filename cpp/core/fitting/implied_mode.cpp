#include "implied_mode.hpp"

#include "../metrics/registry.hpp"

namespace vectorforge {

namespace {

bool is_given(const Record& parameters, const std::string& name) {
  const Record::Array* value = parameters.find(name);
  return value && *value != Record::Array(kNone);
}

bool rules_out_classes(const LabelColumn& given) {
  if (given.role != Role::target || given.kind != LabelKind::number)
    return given.role == Role::event;
  for (size_t row = 0; row < given.rows; ++row) {
    if (const double value = given.column.at(row); value > std::floor(value)) return true;
  }
  return false;
}

}  // namespace

bool implies_classes(const Record& parameters) {
  if (is_given(parameters, "mode") && !parameters.has_word("mode", "auto")) return false;
  const auto watches_classes = [&](const Metric& metric) {
    return metric.stops_boosting && metric.takes != Metric::numbers &&
           metric.takes != Metric::rankings && parameters.has_word("metric", metric.name);
  };
  return is_given(parameters, "class_weight") || is_given(parameters, "cost") ||
         parameters.has_word("criterion", "misclassification") ||
         parameters.has_word("loss", "log_loss") || parameters.has_word("criterion", "gini") ||
         parameters.has_word("criterion", "entropy") ||
         std::any_of(metrics().begin(), metrics().end(), watches_classes);
}

Record with_implied_mode(Record parameters, const std::vector<LabelColumn>& labels) {
  const auto is_flag = [](const LabelColumn& given) {
    return given.role == Role::target && given.kind == LabelKind::boolean;
  };
  // These two losses take true and false as 1 and 0.
  if ((parameters.has_word("loss", kFunction) || parameters.has_word("loss", "lambdarank")) &&
      parameters.has_word("mode", "auto") && std::any_of(labels.begin(), labels.end(), is_flag))
    parameters.texts("mode") = {"regression"};
  if (implies_classes(parameters) && std::none_of(labels.begin(), labels.end(), rules_out_classes))
    parameters.texts("mode") = {"classification"};
  return parameters;
}

}  // namespace vectorforge
