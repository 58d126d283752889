// Metrics of predicted classes. Their input must have passed check_pair.
#pragma once

#include "input.hpp"

namespace vectorforge {

// How many rows have a class in y_true, in y_pred, and in both.
struct ClassTotals {
  double actual = 0, predicted = 0, correct = 0;
};

// The scores of one class. A zero denominator gives 0.
using ClassScore = double (*)(const ClassTotals&);
double precision(const ClassTotals& totals);
double recall(const ClassTotals& totals);
double f1(const ClassTotals& totals);

double accuracy(const MetricInput& input);

// The score of the positive class, which is 0 if no row has it.
double positive_score(const MetricInput& input, ClassScore score);

// The mean score of the classes in either vector.
double macro_score(const MetricInput& input, ClassScore score);

// The results of these two are described in metrics.hpp.
Record confusion_matrix(const MetricInput& input);
Record score_confusion_matrix(const Numbers& counts, size_t classes);

}  // namespace vectorforge
