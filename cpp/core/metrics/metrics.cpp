#include "metrics.hpp"

#include "../support/text.hpp"
#include "classification.hpp"
#include "regression.hpp"

namespace vectorforge {

namespace {

struct Metric {
  const char* name;
  double (*compute)(const MetricInput&);
};

const Metric kMetrics[] = {
    {"mse", mean_squared_error},
    {"rmse", [](const MetricInput& input) { return std::sqrt(mean_squared_error(input)); }},
    {"r2_score", r_squared},
    {"accuracy_score", accuracy},
    {"precision_score", [](const MetricInput& input) { return positive_score(input, precision); }},
    {"recall_score", [](const MetricInput& input) { return positive_score(input, recall); }},
    {"f1_score", [](const MetricInput& input) { return positive_score(input, f1); }},
    {"macro_precision", [](const MetricInput& input) { return macro_score(input, precision); }},
    {"macro_recall", [](const MetricInput& input) { return macro_score(input, recall); }},
    {"macro_f1", [](const MetricInput& input) { return macro_score(input, f1); }},
};

void check_confusion_matrix(Record& matrix) {
  const Numbers &counts = matrix.numbers("counts"), &shape = matrix.numbers("shape");
  const bool square = shape.size() == 2 && shape[0] == shape[1] &&
                      shape[0] * shape[1] == static_cast<double>(counts.size());
  const auto is_count = [](double x) { return std::isfinite(x) && x >= 0; };
  if (!square || !std::all_of(counts.begin(), counts.end(), is_count) ||
      std::none_of(counts.begin(), counts.end(), [](double x) { return x > 0; })) {
    throw InputError("cm must be a square matrix of counts, which are not all 0");
  }
  const Texts &rows = matrix.texts("row_labels"), &columns = matrix.texts("column_labels");
  if (!rows.empty() && !columns.empty() && rows != columns) {
    throw InputError("cm must have the same classes in its rows as in its columns");
  }
}

}  // namespace

Record compute_metric(const std::string& name, const MetricInput& input) {
  check_pair(input);
  if (name == "confusion_matrix") return confusion_matrix(input);
  for (const Metric& metric : kMetrics) {
    if (name != metric.name) continue;
    Record result;
    result.numbers("score") = {metric.compute(input)};
    return result;
  }
  throw InputError("there is no metric named " + quoted(name));
}

Record confusion_stats(Record matrix) {
  check_confusion_matrix(matrix);
  return score_confusion_matrix(matrix.numbers("counts"),
                                static_cast<size_t>(matrix.numbers("shape")[0]));
}

}  // namespace vectorforge
