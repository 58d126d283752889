# R's generics, for every tree model.

predict.TreeModel <- function(object, newdata, type = "response", quantiles = c(0.05, 0.5, 0.95),
                              ntrees = NULL, coverage = 0.9, ..., offset = NULL, times = NULL) {
  if (...length()) {
    check_names("predict", ...names(), setdiff(names(formals()), c("object", "...")))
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
  predict_rows <- function(rows, offset) {
    predict_type(object, rows, type, quantiles, ntrees, coverage, offset, times)
  }
  if (!missing(newdata) && !is.null(newdata)) {
    return(predict_rows(newdata, offset))
  }
  padded(
    predict_training(object, type, is.null(ntrees), offset, predict_rows, times),
    fitted_state(object)$training
  )
}

# `predict_rows(rows, offset)` gives that type of prediction for a table.
predict_training <- function(object, type, uses_all_trees, offset, predict_rows, times) {
  fitted <- fitted_state(object)
  training <- fitted[["training"]]
  is_default <- uses_all_trees && is.null(offset)
  if (is_default && type %in% c("response", "class") && !is.null(training[["fitted"]])) {
    return(training$fitted)
  }
  if (!is.null(training) && !is.null(forest_oob_result(fitted)) && type != "leaf") {
    if (is_default && type %in% c("raw", if (length(own_classes(fitted))) "prob")) {
      return(forest_oob_prediction(fitted))
    }
    if (is_default && type == "survival") {
      return(forest_oob_curves(object, training_frame(object, "predict", "newdata"), times))
    }
    refuse(
      "this prediction needs newdata. Without it a forest predicts out of bag, which it does only ",
      "for the responses, probabilities and survival curves of all its trees"
    )
  }
  frame <- training_frame(object, "predict", "newdata")
  predict_rows(frame, if (is.null(offset)) frame[["(offset)"]] else offset)
}

predict_type <- function(object, newdata, type, quantiles, ntrees, coverage, offset, times) {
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

fitted.TreeModel <- function(object, ...) {
  training_of(object, "fitted")
  predict(object)
}

residuals.TreeModel <- function(object, ...) {
  if (...length()) refuse("residuals takes no other argument: they are y less the fitted values")
  training <- training_of(object, "residuals")
  if (is.null(training[["fitted"]])) training_frame(object, "residuals", "the training rows")
  padded(prediction_errors(fitted_state(object), training$y, training$fitted), training)
}

nobs.TreeModel <- function(object, ...) {
  training <- training_of(object, "nobs")
  NROW(training$y) - sum(training$weights == 0)
}

formula.TreeModel <- function(x, ...) {
  design <- fitted_state(x)[["design"]]
  if (is.null(design)) refuse("this model was not fitted with a formula")
  design_formula(design, parent.frame())
}

getCall.TreeModel <- function(x, ...) fitted_state(x)[["training"]]$call

# nolint start: object_name_linter. na.action is the name that lm() has.
model.frame.TreeModel <- function(formula, data = NULL, subset = NULL, na.action = NULL, ...) {
  if (...length()) refuse("model.frame takes only data, subset and na.action")
  if (is.null(data)) {
    if (!missing(subset) || !is.null(na.action)) refuse("subset and na.action go with data")
    return(training_frame(formula, "model.frame", "data"))
  }
  design <- fitted_state(formula)[["design"]]
  if (is.null(design)) refuse("this model was not fitted with a formula")
  source <- open_table(data, "data")
  given <- list(
    X = design_frame(design, source), y = design_response(design, source),
    offset = design_offset(design, source), design = design,
    inputs = input_values(intersect(design_inputs(design), source$names), source, NULL)
  )
  rows <- argument_in_data("subset", environment(), data)
  chosen_rows(given, rows, na.action, rownames(data))$frame
}
# nolint end

update.TreeModel <- function(object, formula, ..., evaluate = TRUE) {
  call <- training_of(object, "update")$call
  if (!missing(formula)) {
    # update.formula() is not used, since it would turn a * b into more terms, and reorder them.
    old <- design_formula(fitted_state(object)$design, parent.frame())
    fill <- function(side, with) do.call(substitute, list(side, list(. = with)))
    new <- stats::as.formula(formula)
    left <- if (length(new) == 3) fill(new[[2]], old[[2]]) else old[[2]]
    call$formula <- call("~", left, fill(new[[length(new)]], old[[3]]))
  }
  changes <- as.list(substitute(list(...)))[-1]
  if (sum(nzchar(names(changes))) < length(changes)) {
    refuse("the arguments of update must have names")
  }
  # A NULL stays in the call, since it is a value of max_depth and others.
  call <- as.call(utils::modifyList(as.list(call), changes, keep.null = TRUE))
  if (!evaluate) {
    return(call)
  }
  call[[1]] <- call("::", quote(vectorforge), call[[1]])
  eval(call, parent.frame())
}

plot.TreeModel <- function(x, ..., type = NULL) {
  fitted <- fitted_state(x)
  if (is.null(type)) {
    is_ensemble <- !is.null(fitted[["training"]]) && fitted$facts$type != "DecisionTree"
    type <- if (is_ensemble && !"tree" %in% ...names()) "importance" else "tree"
    if (fitted$facts$type == "AdditiveBoosting" && !"tree" %in% ...names()) type <- "terms"
  }
  plots <- list(
    tree = x$plot, cv = plot_cv_table, importance = plot_tree_importance,
    dependence = plot_partial_dependence, survival = plot_survival_curves,
    history = plot_boosting_history, terms = plot_additive_terms
  )
  if (!isTRUE(type %in% names(plots))) {
    refuse("type must be one of ", toString(quoted(names(plots))), ", but got ", deparse1(type))
  }
  if (type == "tree") x$plot(...) else plots[[type]](x, ...)
}

summary.TreeModel <- function(object, max_depth = 3, ...) {
  single <- fitted_state(object)$facts$type == "DecisionTree"
  parts <- list(
    description = model_report(object),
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
