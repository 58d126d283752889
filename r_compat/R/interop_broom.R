# Methods for the generics of broom, which the package generics owns.

tidy_model <- function(x, kind = "impurity", ...) {
  values <- sort(tree_importance(x, kind, ...), decreasing = TRUE)
  tibble::tibble(term = names(values), importance = unname(values))
}

glance_model <- function(x, ...) {
  fitted <- fitted_state(x)
  table <- tree_cv_table(fitted)
  facts <- list(
    nobs = if (!is.null(fitted[["training"]])) stats::nobs(x),
    columns = length(fitted$facts$columns), ntrees = as.integer(fitted$facts$rounds),
    leaves = fitted$facts[["leaves"]], cv_error = table$error[table$chosen],
    oob_score = forest_oob_result(fitted), oob_error = out_of_bag_error(fitted)
  )
  tibble::as_tibble(Filter(Negate(is.null), facts))
}

augment_model <- function(x, data = NULL, newdata = NULL, ...) {
  fitted <- fitted_state(x)
  training <- fitted[["training"]]
  rows <- if (is.null(newdata) && is.null(training)) data else newdata
  table <- if (is.null(rows)) augmented_training(x, data) else as.data.frame(rows)
  # The training rows are those that na.action kept, so their predictions are not padded.
  unpadded <- fitted
  unpadded$training$omitted <- NULL
  kept <- set_fields(x$copy(), list(state = unpadded))
  predicted <- predict(kept, rows, ...)
  design <- fitted[["design"]]
  y <- if (is.null(rows)) {
    training$y
  } else if (!is.null(design) && has_inputs(design$response, open_table(rows))) {
    design_response(design, open_table(rows))
  }
  has_residuals <- !is.null(y) && !inherits(y, "Surv") && !length(own_classes(fitted))
  added <- c(
    prefixed_columns(predicted, ".fitted"),
    if (has_residuals) prefixed_columns(prediction_errors(fitted, y, predicted), ".resid"),
    if (length(fitted$classes)) prefixed_columns(predict(kept, rows, "prob", ...), ".probability")
  )
  table[names(added)] <- added
  tibble::as_tibble(table)
}

# The rows of `data` that the model was fitted on, or without it the model's own frame.
augmented_training <- function(model, data) {
  if (is.null(data)) {
    return(training_frame(model, "augment", "data"))
  }
  training <- fitted_state(model)$training
  data <- as.data.frame(data)
  if (nrow(data) != training$all_rows) {
    refuse(
      "data must be the ", training$all_rows, " rows that the fit was given; others are newdata"
    )
  }
  data[training$positions, , drop = FALSE]
}

# A vector as one column named `prefix`, or a table's columns with it before their names.
prefixed_columns <- function(values, prefix) {
  if (is.null(dim(values))) {
    return(stats::setNames(list(values), prefix))
  }
  columns <- target_columns(values)
  suffixes <- if (is.null(names(columns))) seq_along(columns) else names(columns)
  stats::setNames(columns, paste0(prefix, "_", suffixes))
}
