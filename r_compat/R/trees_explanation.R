# SHAP values.

# The core's answer for each row of X. `background` may be NULL.
query_against <- function(model, name, X, background, ...) {
  fitted <- fitted_state(model)
  table <- fitted_table(fitted, X)
  others <- if (!is.null(background)) {
    withCallingHandlers(
      fitted_table(fitted, background),
      error = function(error) refuse("in background: ", conditionMessage(error))
    )
  }
  arguments <- as_record(list(...))
  .Call(core_query_against, fitted$core, name, table, others, as_jobs(model$n_jobs), arguments)
}

# The classes, quantiles or columns of y, in the core's order.
explained_outputs <- function(fitted) {
  if (length(fitted$facts[["targets"]])) {
    return(target_output_names(fitted))
  }
  if (length(fitted$classes)) label_text(fitted$classes) else quantile_names(fitted$facts$quantiles)
}

# The core returns one flat row for each row of X: its values, which have `axes` dimensions of
# columns, and then its base values. This reshapes them into arrays, with classes in their declared
# order.
shape_explanation <- function(fitted, flat, axes) {
  columns <- rep(list(fitted$facts$columns), axes)
  count <- prod(lengths(columns))
  outputs <- ncol(flat) / (count + 1)
  # The outputs of one value lie side by side.
  starts <- (seq_len(count) - 1) * outputs
  has_outputs <- outputs > 1 || fitted$facts$trees_have_classes
  shown <- if (has_outputs && length(fitted$classes)) declared_order(fitted) else seq_len(outputs)
  labels <- if (has_outputs) list(explained_outputs(fitted)[shown])
  values <- flat[, outer(starts, shown, "+"), drop = FALSE]
  dim(values) <- c(nrow(flat), lengths(c(columns, labels)))
  dimnames(values) <- c(list(NULL), columns, labels)
  base_values <- flat[, count * outputs + shown, drop = !has_outputs]
  if (has_outputs) colnames(base_values) <- labels[[1]]
  list(values = values, base_values = base_values)
}

explain_trees <- function(model, X, background = NULL) {
  fitted <- fitted_state(model)
  flat <- query_against(model, "explanation", X, background)
  c(shape_explanation(fitted, flat, 1), list(data = model_columns(fitted, X)))
}

# The matrices are symmetric, so it does not matter that the core writes them row by row.
explain_pairs <- function(model, X) {
  shape_explanation(fitted_state(model), query_against(model, "interactions", X, NULL), 2)$values
}
