#include "metrics.hpp"

#include "../data/text_rules.hpp"
#include "classes.hpp"
#include "registry.hpp"

namespace vectorforge {

namespace {

// The most classes whose matrix has fewer than 2^31 cells.
constexpr size_t kMaxConfusionClasses = 46'340;

// Plain text counts if it is all numbers, as it does in the y of a fit.
MetricVector as_numbers(MetricVector vector, const std::string& subject) {
  Column& column = vector.column;
  if (column.kind == Kind::text)
    parse_column(column, vector.rows, Kind::number, format_of_numbers(column.levels, subject));
  if (column.kind != Kind::number && column.kind != Kind::duration) {
    throw InputError(subject + " must hold numbers");
  }
  if (column.is_coded() && has_missing(vector)) {
    throw InputError(subject + " has a missing value; drop or fill such rows first");
  }
  return vector;
}

// Takes the unit and the origin from the range of y, so that squares neither overflow nor vanish,
// and a large common part costs no precision.
void choose_unit(Predictions& y) {
  double lowest = kInfinity, highest = -kInfinity;
  for (size_t row = 0; row < y.rows; ++row) {
    if (y.weights[row] == 0) continue;
    lowest = std::min(lowest, y.actual[row]), highest = std::max(highest, y.actual[row]);
  }
  y.origin = std::clamp(0.0, lowest, highest);
  y.exponent = exponent_above(std::max(-lowest, highest));
}

double score_columns(const Metric& metric, const std::vector<MetricInput>& inputs) {
  for (const MetricInput& input : inputs) check_pair(input);
  const Weights weights{relative_weights(inputs.at(0))};
  std::deque<ContiguousValues> numbers;
  std::deque<MatchedClasses> labels;
  std::vector<Predictions> columns;
  for (const MetricInput& input : inputs) {
    Predictions& y = columns.emplace_back(Predictions{input.y_true.rows, weights});
    if (metric.takes == Metric::numbers) {
      y.actual = numbers.emplace_back(as_numbers(input.y_true, "y_true")).data();
      y.predicted = numbers.emplace_back(as_numbers(input.y_pred, "y_pred")).data();
      if (metric.name == "r2") choose_unit(y);
      continue;
    }
    MatchedClasses& matched = labels.emplace_back(input.y_true, input.y_pred);
    if (metric.takes == Metric::one_label) y.positive = matched.find_positive(input.positive);
    y.classes = matched.labels.size();
    y.actual_class = matched.actual.data();
    y.predicted_class = std::move(matched.predicted);
  }
  return metric.of_columns(std::move(columns));
}

// The times, the events and the weights are checked as a fit checks them.
double score_risks(const Metric& metric, const MetricInput& input) {
  const MetricVector& times = input.y_true;
  std::vector<LabelColumn> columns{
      {Role::target, times.column, times.rows},
      {Role::event, number_column(times.events.data()), times.events.size()}};
  if (const auto& given = input.sample_weight) {
    const bool is_numeric =
        given->column.kind == Kind::number || given->column.kind == Kind::duration;
    columns.push_back({Role::weight, given->column, given->rows,
                       is_numeric ? LabelKind::number : LabelKind::text});
  }
  const Labels labels(std::move(columns), input.y_pred.rows, Mode::survival);
  const Weights weights = labels.canonical_weights();
  const ContiguousValues risks(input.y_pred);
  Predictions y{labels.rows, weights};
  y.survival = &labels, y.predicted = risks.data();
  return metric.of(y);
}

double score_ranks(const Metric& metric, const MetricInput& input) {
  check_pair(input);
  const MetricVector grades = as_numbers(input.y_true, "y_true");
  const Labels labels({{Role::target, grades.column, grades.rows},
                       {Role::group, number_column(grades.groups.data()), grades.groups.size()}},
                      grades.rows, Mode::regression);
  check_relevance(labels.target(), "NDCG");
  const Queries queries(labels.groups.data(), labels.target().values(), labels.rows);
  const Weights weights{relative_weights(input)};
  const ContiguousValues scores(input.y_pred);
  Predictions y{labels.rows, weights};
  y.queries = &queries, y.predicted = scores.data();
  return metric.of(y);
}

Record confusion_matrix(const MetricInput& input) {
  check_pair(input);
  const MatchedClasses classes(input.y_true, input.y_pred);
  const size_t size = classes.labels.size();
  if (size > kMaxConfusionClasses) {
    throw InputError(std::to_string(size) + " classes are too many for a confusion matrix");
  }
  Record result;
  Numbers& counts = result.numbers("counts");
  counts.resize(size * size);
  for (size_t row = 0; row < classes.actual.size(); ++row) {
    counts[classes.actual[row] * size + classes.predicted[row]] += 1;
  }
  for (const MatchedClasses::Label& label : classes.labels) {
    result.texts("label").push_back(label.text);
    result.numbers("level").push_back(static_cast<double>(label.level));
  }
  return result;
}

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

Record compute_metric(const std::string& name, const std::vector<MetricInput>& columns) {
  if (name == "confusion_matrix") return confusion_matrix(columns.at(0));
  const Metric& metric = find_metric(name);
  if (metric.takes == Metric::shares) throw InputError(name + " needs probabilities");
  Record result;
  result.numbers("score") = {metric.takes == Metric::risks      ? score_risks(metric, columns.at(0))
                             : metric.takes == Metric::rankings ? score_ranks(metric, columns.at(0))
                                                                : score_columns(metric, columns)};
  return result;
}

Record confusion_stats(Record matrix) {
  check_confusion_matrix(matrix);
  const Numbers& counts = matrix.numbers("counts");
  const size_t classes = static_cast<size_t>(matrix.numbers("shape")[0]);
  std::vector<ClassTotals> totals(classes);
  double correct = 0, all = 0;
  for (size_t actual = 0; actual < classes; ++actual) {
    for (size_t predicted = 0; predicted < classes; ++predicted) {
      totals[actual].actual += counts[actual * classes + predicted];
      totals[predicted].predicted += counts[actual * classes + predicted];
    }
    totals[actual].correct = counts[actual * classes + actual];
    correct += totals[actual].correct;
    all += totals[actual].actual;
  }
  Record result;
  result.numbers("accuracy") = {correct / all};
  for (const ClassTotals& each : totals) {
    result.numbers("precision").push_back(each.precision());
    result.numbers("recall").push_back(each.recall());
    result.numbers("f1").push_back(each.f1());
  }
  return result;
}

}  // namespace vectorforge
