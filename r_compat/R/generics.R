# R's generics, for every tree model.

predict.TreeModel <- function(object, newdata, type = "response", quantiles = c(0.05, 0.5, 0.95),
                              ntrees = NULL, coverage = 0.9, ..., offset = NULL, times = NULL) {
  if (missing(newdata)) refuse("predict needs newdata; a model does not keep its training rows")
  if (...length()) {
    refuse("predict takes only newdata, type, quantiles, ntrees, coverage, offset and times")
  }
  types <- c("response", "class", "prob", "raw", "leaf", "quantiles", "interval", "survival")
  if (!is.character(type) || length(type) != 1 || !type %in% types) {
    refuse("type must be one of ", toString(quoted(types)), ", but got ", deparse1(type))
  }
  if (type == "class" && !length(own_classes(fitted_state(object)))) {
    refuse('type = "class" needs a classifier, but this model was fitted for regression')
  }
  if (!is.null(ntrees) && type %in% c("leaf", "quantiles", "interval", "survival")) {
    refuse("ntrees does not go with type = ", quoted(type))
  }
  if (!is.null(times) && type != "survival") refuse('times goes with type = "survival"')
  switch(type,
    survival = predict_curves(object, newdata, times, offset),
    prob = predict_probabilities(object, newdata, ntrees = ntrees, offset = offset),
    raw = predict_scores(object, newdata, ntrees = ntrees, offset = offset),
    leaf = object$apply(newdata),
    quantiles = forest_quantiles(object, newdata, quantiles),
    interval = predict_bounds(object, newdata, coverage),
    predict_values(object, newdata, ntrees = ntrees, offset = offset)
  )
}

plot.TreeModel <- function(x, ...) {
  x$plot(...)
}

summary.TreeModel <- function(object, max_depth = 3, ...) {
  single <- fitted_state(object)$facts$type == "DecisionTree"
  parts <- list(
    description = object$.describe(),
    importance = sort(object$importance(), decreasing = TRUE),
    rules = if (single) object$rules(max_depth = max_depth)
  )
  structure(parts, class = "summary.TreeModel")
}

print.summary.TreeModel <- function(x, ...) {
  writeLines(x$description)
  used <- x$importance[x$importance > 0]
  shown <- used[seq_len(min(length(used), 10))]
  if (length(shown)) {
    cat("\nImportance", if (length(used) > length(shown)) " of the top columns", ":\n", sep = "")
    print(round(shown, 3))
  }
  if (!is.null(x$rules)) cat("\nRules:\n", x$rules, sep = "")
  invisible(x)
}
