#include "classification.hpp"

#include "classes.hpp"

namespace vectorforge {

namespace {

// The most classes whose matrix has fewer than 2^31 cells.
constexpr size_t kMaxConfusionClasses = 46'340;

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::vector<ClassTotals> count_classes(const MatchedClasses& classes) {
  std::vector<ClassTotals> totals(classes.labels.size());
  for (size_t row = 0; row < classes.actual.size(); ++row) {
    const u32 actual = classes.actual[row], predicted = classes.predicted[row];
    totals[actual].actual += 1;
    totals[predicted].predicted += 1;
    totals[actual].correct += actual == predicted;
  }
  return totals;
}

}  // namespace

double precision(const ClassTotals& totals) { return share(totals.correct, totals.predicted); }

double recall(const ClassTotals& totals) { return share(totals.correct, totals.actual); }

double f1(const ClassTotals& totals) {
  return share(totals.correct, (totals.actual + totals.predicted) / 2);
}

double accuracy(const MetricInput& input) {
  const MatchedClasses classes(input.y_true, input.y_pred);
  const Numbers weights = relative_weights(input);
  const auto weight = [&](size_t row) { return weights.empty() ? 1.0 : weights[row]; };
  const auto correct_weight = [&](size_t row) {
    return weight(row) * (classes.actual[row] == classes.predicted[row]);
  };
  const size_t rows = input.y_true.rows;
  return pairwise_sum(0, rows, correct_weight) / pairwise_sum(0, rows, weight);
}

double positive_score(const MetricInput& input, ClassScore score) {
  const MatchedClasses classes(input.y_true, input.y_pred);
  const std::optional<size_t> positive = classes.find_positive(input.positive);
  return positive ? score(count_classes(classes)[*positive]) : 0;
}

double macro_score(const MetricInput& input, ClassScore score) {
  const std::vector<ClassTotals> totals = count_classes({input.y_true, input.y_pred});
  return pairwise_sum(0, totals.size(), [&](size_t k) { return score(totals[k]); }) /
         static_cast<double>(totals.size());
}

Record confusion_matrix(const MetricInput& input) {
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

Record score_confusion_matrix(const Numbers& counts, size_t classes) {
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
    result.numbers("precision").push_back(precision(each));
    result.numbers("recall").push_back(recall(each));
    result.numbers("f1").push_back(f1(each));
  }
  return result;
}

}  // namespace vectorforge
