# What printing a model from vf_tree() or its like shows.

# A larger tree is printed to this depth.
most_printed_leaves <- 100
printed_depth <- 6

# The lines of the report. A tree's rules are not among them.
model_report <- function(model) {
  fitted <- fitted_state(model)
  description <- inspect(fitted$core, "summary")$text
  training <- fitted[["training"]]
  if (is.null(training)) {
    return(description)
  }
  omitted <- length(training$omitted)
  lines <- strsplit(description, "\n", fixed = TRUE)[[1]]
  used <- inspect(fitted$core, "parameters")
  rows <- paste0(
    "Fitted on ", stats::nobs(model), " rows, by ", c(used[["loss"]], used[["criterion"]])[[1]],
    if (omitted) paste0("; ", omitted, " more had missing values and were left out")
  )
  findings <- if (fitted$facts$type == "RandomForest") out_of_bag_report(fitted)
  c(paste("Call:", deparse1(training$call)), "", append(lines, rows, 1), findings)
}

describe_trees <- function(model) {
  fitted <- fitted_state(model)
  if (is.null(fitted[["training"]]) || fitted$facts$type != "DecisionTree") {
    return(model_report(model))
  }
  is_large <- fitted$facts$leaves > most_printed_leaves
  depth <- if (is_large) printed_depth
  rules <- inspect(
    fitted$core, "rules",
    max_depth = depth, threshold_digits = 7, time_unit = fitted[["time_unit"]], surrogates = FALSE
  )$text
  key <- paste0(
    "* is a leaf", if (is_large) ", and ... splits further: rules() gives the whole tree"
  )
  c(model_report(model), "", sub("\n$", "", rules), key)
}

short_number <- function(value) format(value, digits = 4)

out_of_bag_report <- function(fitted) {
  error <- out_of_bag_error(fitted)
  if (is.null(error)) {
    return(NULL)
  }
  training <- fitted$training
  is_single <- !length(fitted$facts$targets)
  unit <- if (fitted$facts$survival == 1) {
    "1 - concordance"
  } else if (length(own_classes(fitted))) {
    "misclassified"
  } else if (is_poisson(fitted)) {
    "mean Poisson deviance"
  } else {
    "mean squared"
  }
  line <- paste0("Out-of-bag error (", unit, "): ", short_number(error))
  if (!is_single || !length(fitted$classes) || length(fitted$classes) > 20) {
    return(line)
  }
  seen <- !is.na(training$fitted)
  if (!any(seen)) {
    return(line)
  }
  counts <- confusion_matrix(training$y[seen], training$fitted[seen])
  c(line, "", utils::capture.output(print(counts)))
}

# As ranger's prediction.error, but for counts their deviance. NULL if the forest has no out-of-bag
# results or no training record.
out_of_bag_error <- function(fitted) {
  score <- forest_oob_result(fitted)
  training <- fitted[["training"]]
  if (is.null(score) || is.null(training)) {
    return(NULL)
  }
  if (fitted$facts$survival == 1 || length(own_classes(fitted))) {
    return(1 - score)
  }
  residuals <- as.matrix(prediction_errors(fitted, training$y, training$fitted))
  losses <- if (is_poisson(fitted)) {
    y <- unlist(lapply(as.data.frame(training$y), target_numbers), use.names = FALSE)
    array(stats::poisson()$dev.resids(y, c(training$fitted), 1), dim(residuals))
  } else {
    residuals^2
  }
  weights <- if (is.null(training$weights)) rep(1, nrow(losses)) else training$weights
  stats::weighted.mean(rowMeans(losses), weights, na.rm = TRUE)
}

is_poisson <- function(fitted) {
  identical(inspect(fitted$core, "parameters")[["criterion"]], "poisson")
}
