# Scores of predictions. The core checks the vectors, matches their classes and does the arithmetic.

# A column with the `traits` that the core's metrics/input.hpp describes.
metric_vector <- function(column, rows, traits = list()) {
  list(table = list(rows = rows, columns = list(column)), traits = traits)
}

number_vector <- function(values, subject) {
  values <- read_vector(values, subject)
  metric_vector(read_column(values, subject), length(values))
}

label_vector <- function(labels, subject) {
  labels <- read_vector(labels, subject)
  is_plain <- is_number_like(labels) || is.character(labels) || is.factor(labels)
  column <- if (is_plain) read_column(labels, subject) else spelled_column(labels, subject)
  traits <- list(is_boolean = is.logical(labels), is_declared = is.factor(labels))
  metric_vector(column, length(labels), traits)
}

# `read` is number_vector or label_vector.
compute_metric <- function(name, read, y_true, y_pred, sample_weight = NULL, positive = NULL) {
  .Call(
    core_compute_metric, name, read(y_true, "y_true"), read(y_pred, "y_pred"),
    if (!is.null(sample_weight)) number_vector(sample_weight, "sample_weight"),
    if (!is.null(positive)) label_vector(positive, "positive")
  )
}

score_numbers <- function(name, ...) compute_metric(name, number_vector, ...)$score

score_classes <- function(name, ...) compute_metric(name, label_vector, ...)$score

mse <- function(y_true, y_pred) score_numbers("mse", y_true, y_pred)

rmse <- function(y_true, y_pred, ...) {
  if (...length()) {
    refuse(
      "vectorforge's rmse takes two vectors, and it masks yardstick's, which takes a data frame, ",
      "truth and estimate. Call yardstick::rmse(), or load it or tidymodels after vectorforge"
    )
  }
  score_numbers("rmse", y_true, y_pred)
}

r2_score <- function(y_true, y_pred, sample_weight = NULL) {
  score_numbers("r2_score", y_true, y_pred, sample_weight)
}

accuracy_score <- function(y_true, y_pred, sample_weight = NULL) {
  score_classes("accuracy_score", y_true, y_pred, sample_weight)
}

precision_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("precision_score", y_true, y_pred, positive = positive)
}

recall_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("recall_score", y_true, y_pred, positive = positive)
}

f1_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("f1_score", y_true, y_pred, positive = positive)
}

macro_precision <- function(y_true, y_pred) score_classes("macro_precision", y_true, y_pred)

macro_recall <- function(y_true, y_pred) score_classes("macro_recall", y_true, y_pred)

macro_f1 <- function(y_true, y_pred) score_classes("macro_f1", y_true, y_pred)

confusion_matrix <- function(y_true, y_pred) {
  found <- compute_metric("confusion_matrix", label_vector, y_true, y_pred)
  matrix(
    as.integer(found$counts), length(found$label),
    byrow = TRUE, dimnames = list(Actual = found$label, Predicted = found$label)
  )
}
