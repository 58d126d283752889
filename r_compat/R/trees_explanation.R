# SHAP values.

# The core returns one flat row for each row of X: its SHAP values, then its base values. This
# reshapes them into arrays, with classes in their declared order.
explain_trees <- function(model, X) {
  fitted <- fitted_state(model)
  flat <- query(fitted, "explanation", X, model$n_jobs)
  columns <- fitted$facts$columns
  rows <- nrow(flat)
  outputs <- ncol(flat) / (length(columns) + 1)
  is_base <- seq_len(ncol(flat)) > length(columns) * outputs
  values <- flat[, !is_base, drop = FALSE]
  base_values <- flat[, is_base, drop = FALSE]
  if (outputs > 1 || fitted$facts$trees_have_classes) {
    classifies <- length(fitted$classes) > 0
    labels <- if (classifies) label_text(fitted$classes) else quantile_names(fitted$facts$quantiles)
    if (length(fitted$facts[["targets"]])) labels <- target_output_names(fitted)
    shown <- if (classifies) declared_order(fitted) else seq_len(outputs)
    values <- aperm(array(values, c(rows, outputs, length(columns))), c(1, 3, 2))
    dimnames(values) <- list(NULL, columns, labels)
    colnames(base_values) <- labels
    values <- values[, , shown, drop = FALSE]
    base_values <- base_values[, shown, drop = FALSE]
  } else {
    colnames(values) <- columns
    dim(base_values) <- NULL
  }
  list(values = values, base_values = base_values, data = model_columns(fitted, X))
}
