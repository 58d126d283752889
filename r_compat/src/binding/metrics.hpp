// Entry points for core/metrics, and for the spelling of the labels that metrics compare.
#pragma once

#include "convert.hpp"

namespace vectorforge::r {

// Each vector is from metric_vector() in R/metrics_scores.R. `y_true` and `y_pred` are lists of one
// for each column of y. The last two may be NULL.
SEXP metric(SEXP name, SEXP y_true, SEXP y_pred, SEXP sample_weight, SEXP positive);
SEXP confusion_scores(SEXP matrix);
SEXP label_texts(SEXP type, SEXP labels);

}  // namespace vectorforge::r
