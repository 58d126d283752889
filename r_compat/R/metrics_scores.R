# Scores of predictions. The core checks the vectors, matches their classes and does the arithmetic.

# A column with the `traits` that the core's metrics/input.hpp describes.
metric_vector <- function(column, rows, traits = list()) {
  list(table = list(rows = rows, columns = list(column)), traits = traits)
}

number_vector <- function(values, subject, ...) {
  values <- read_vector(values, subject)
  metric_vector(read_column(values, subject), length(values), list(...))
}

label_vector <- function(labels, subject) {
  labels <- read_vector(labels, subject)
  is_plain <- is_number_like(labels) || is.character(labels) || is.factor(labels)
  column <- if (is_plain) read_column(labels, subject) else spelled_column(labels, subject)
  traits <- list(is_boolean = is.logical(labels), is_declared = is.factor(labels))
  metric_vector(column, length(labels), traits)
}

# `read` is number_vector or label_vector. `y_true` and `y_pred` are lists, with a vector for each
# column of y. The dots are traits of y_true.
compute_metric <- function(name, read, y_true, y_pred, sample_weight = NULL, positive = NULL, ...) {
  .Call(
    core_compute_metric, name, lapply(y_true, read, "y_true", ...), lapply(y_pred, read, "y_pred"),
    if (!is.null(sample_weight)) number_vector(sample_weight, "sample_weight"),
    if (!is.null(positive)) label_vector(positive, "positive")
  )
}

score_numbers <- function(name, y_true, y_pred, ...) {
  compute_metric(name, number_vector, list(y_true), list(y_pred), ...)$score
}

score_classes <- function(name, y_true, y_pred, ...) {
  compute_metric(name, label_vector, list(y_true), list(y_pred), ...)$score
}

mse <- function(y_true, y_pred) score_numbers("mse", y_true, y_pred)

# This masks yardstick's rmse if it is attached later, so it passes on the calls that are meant for
# that. The attributes are those that yardstick::metric_set() asks for.
rmse <- structure(
  function(y_true, y_pred, ...) {
    if (!...length()) {
      return(score_numbers("rmse", y_true, y_pred))
    }
    if (!requireNamespace("yardstick", quietly = TRUE)) {
      refuse("rmse takes two vectors, unless yardstick is installed for its form with a data frame")
    }
    call <- sys.call()
    call[[1]] <- quote(yardstick::rmse)
    eval.parent(call)
  },
  direction = "minimize", range = c(0, Inf), class = c("numeric_metric", "metric", "function")
)

r2_score <- function(y_true, y_pred, sample_weight = NULL) {
  score_numbers("r2", y_true, y_pred, sample_weight)
}

accuracy_score <- function(y_true, y_pred, sample_weight = NULL) {
  score_classes("accuracy", y_true, y_pred, sample_weight)
}

precision_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("precision", y_true, y_pred, positive = positive)
}

recall_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("recall", y_true, y_pred, positive = positive)
}

f1_score <- function(y_true, y_pred, positive = NULL) {
  score_classes("f1", y_true, y_pred, positive = positive)
}

macro_precision <- function(y_true, y_pred) score_classes("macro_precision", y_true, y_pred)

macro_recall <- function(y_true, y_pred) score_classes("macro_recall", y_true, y_pred)

macro_f1 <- function(y_true, y_pred) score_classes("macro_f1", y_true, y_pred)

confusion_matrix <- function(y_true, y_pred) {
  found <- compute_metric("confusion_matrix", label_vector, list(y_true), list(y_pred))
  matrix(
    as.integer(found$counts), length(found$label),
    byrow = TRUE, dimnames = list(Actual = found$label, Predicted = found$label)
  )
}
