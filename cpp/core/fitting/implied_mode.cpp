#include "implied_mode.hpp"

#include "../metrics/registry.hpp"

namespace vectorforge {

namespace {

bool is_given(const Record& parameters, const std::string& name) {
  const Record::Array* value = parameters.find(name);
  return value && *value != Record::Array(kNone);
}

bool is_word(const Record& parameters, const std::string& name, const std::string& word) {
  const Record::Array* value = parameters.find(name);
  return value && *value == Record::Array(Texts{word});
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
  if (is_given(parameters, "mode") && !is_word(parameters, "mode", "auto")) return false;
  const auto watches_classes = [&](const Metric& metric) {
    return metric.stops_boosting && metric.takes != Metric::numbers &&
           is_word(parameters, "metric", metric.name);
  };
  return is_given(parameters, "class_weight") || is_given(parameters, "cost") ||
         is_word(parameters, "criterion", "misclassification") ||
         is_word(parameters, "loss", "log_loss") || is_word(parameters, "criterion", "gini") ||
         is_word(parameters, "criterion", "entropy") ||
         std::any_of(metrics().begin(), metrics().end(), watches_classes);
}

Record with_implied_mode(Record parameters, const std::vector<LabelColumn>& labels) {
  if (implies_classes(parameters) && std::none_of(labels.begin(), labels.end(), rules_out_classes))
    parameters.texts("mode") = {"classification"};
  return parameters;
}

}  // namespace vectorforge
