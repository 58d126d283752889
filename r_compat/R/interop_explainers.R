# Methods for the packages vip and DALEX.

# vip's own name for the kind of importance is `type`.
vip_importance <- function(object, type = "impurity", ...) {
  values <- tree_importance(object, type, ...)
  table <- data.frame(Variable = names(values), Importance = unname(values))
  structure(table, type = type, class = c("vi", class(table)))
}

# A number for each row: the prediction, or the probability of the positive class. More classes give
# a column for each.
dalex_predictions <- function(X.model, newdata, ...) { # nolint: object_name_linter.
  classes <- tree_classes(fitted_state(X.model))
  if (!length(classes)) {
    return(predict(X.model, newdata))
  }
  shares <- predict(X.model, newdata, type = "prob")
  wanted <- attr(X.model, "predict_function_target_column")
  if (is.null(wanted) && length(classes) == 2) wanted <- label_text(classes[2])
  if (is.null(wanted)) shares else unname(shares[, wanted])
}

dalex_info <- function(model, is_multiclass = FALSE, ...) {
  classes <- length(fitted_state(model)$classes)
  picks_one <- !is.null(attr(model, "predict_function_target_column"))
  type <- if (classes > 2 && !picks_one) "multiclass" else "classification"
  if (classes == 0) type <- "regression"
  version <- as.character(utils::packageVersion("vectorforge"))
  structure(list(package = "vectorforge", ver = version, type = type), class = "model_info")
}
