// Scores of predictions: all that the bindings call.
#pragma once

#include "input.hpp"

namespace vectorforge {

// Computes a metric of registry.cpp on one or more columns of y, and returns it as "score". All
// columns must have the same weights.
//
// "confusion_matrix" instead returns "counts", with a row for each actual class, row by row. For
// each class it also returns its "label" as text, and its "level": a position among the levels of
// y_true followed by those of y_pred, from which the host can recover the label in its own type.
Record compute_metric(const std::string& name, const std::vector<MetricInput>& columns);

// Checks a confusion matrix, and returns its "accuracy" and each class's "precision", "recall" and
// "f1". `matrix` has the "counts" row by row, their "shape", and any "row_labels" and
// "column_labels". The host leaves out counts that are not numbers.
Record confusion_stats(Record matrix);

}  // namespace vectorforge
