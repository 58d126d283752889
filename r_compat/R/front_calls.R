# vf_tree(), vf_forest(), vf_boost() and vf_additive(): one call from a formula to a new model.

# nolint start: object_name_linter. na.action is the name that lm() has.
vf_tree <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("DecisionTree", match.call(), environment(), parent.frame())
}

vf_forest <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("RandomForest", match.call(), environment(), parent.frame())
}

vf_boost <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("GradientBoosting", match.call(), environment(), parent.frame())
}

vf_additive <- function(formula, data, weights, subset, na.action, ..., groups = NULL,
                        time = NULL) {
  fit_call("AdditiveBoosting", match.call(), environment(), parent.frame())
}
# nolint end

front_end_names <- c(
  DecisionTree = "vf_tree", RandomForest = "vf_forest", GradientBoosting = "vf_boost",
  AdditiveBoosting = "vf_additive"
)

# The classes by the short names that caret's methods and mlr3's learners have, such as "forest".
front_end_types <- stats::setNames(names(front_end_names), sub("^vf_", "", front_end_names))

# Calls vf_tree() or its like for a package that holds the data frame X apart from y. `model` is a
# short name, and `response` is what to call y.
fit_columns <- function(model, X, y, response, arguments) {
  if (response %in% names(X)) refuse("a predictor cannot have the name ", quoted(response))
  X[[response]] <- y
  formula <- stats::as.formula(call("~", as.name(response), quote(.)), baseenv())
  do.call(paste0("vf_", model), c(list(formula = formula, data = quote(X)), arguments))
}

# A tuning grid may count columns that a recipe, a filter or the formula then drops.
with_mtry_capped <- function(arguments, columns) {
  if (is.numeric(arguments[["mtry"]])) arguments$mtry <- min(arguments$mtry, columns)
  arguments
}

# `frame` is that of the user's call.
fit_call <- function(type, call, frame, caller) {
  # The names come first, since the value of a wrong one may be a column, which is not found here.
  check_argument_names(type, eval(quote(...names()), frame), eval(quote(...length()), frame))
  arguments <- eval(quote(list(...)), frame)
  is_given <- function(name) !eval(call("missing", as.name(name)), frame)
  data <- if (is_given("data")) frame$data
  formula <- frame$formula
  if (is.character(formula)) formula <- stats::as.formula(formula, caller)
  given <- read_formula(formula, data, grouping = grouping_arguments(frame, data))
  in_data <- function(name) if (is_given(name)) argument_in_data(name, frame, data)
  given$weights <- in_data("weights")
  if (is.character(given$weights) && isTRUE(given$weights %in% colnames(data))) {
    given$weights <- as.data.frame(data)[[given$weights]]
  }
  action <- if (is_given("na.action")) frame$na.action
  given <- chosen_rows(given, in_data("subset"), action, rownames(data))

  for_fit <- arguments[names(arguments) %in% fit_arguments_of[[type]]]
  arguments[names(for_fit)] <- NULL
  defaults <- front_end_defaults(type, arguments, given)
  model <- do.call(model_types()[[type]]$new, with_defaults(arguments, defaults))
  fit_given(model, given, given$weights, NULL, for_fit$validation, callbacks = for_fit$callbacks)
  call[[1]] <- as.name(front_end_names[[type]])
  keep_training(model, new_training(call, given))
  model
}

with_defaults <- function(arguments, defaults) {
  c(arguments, defaults[setdiff(names(defaults), names(arguments))])
}

# The classes' own defaults make small models, as VectorForgeML's do. A NULL seed is drawn from R's
# generator.
front_end_defaults <- function(type, arguments, given) {
  is_survival <- inherits(given$y, "Surv")
  own <- switch(type,
    DecisionTree = list(
      max_depth = planned_depth(arguments, NULL),
      min_samples_leaf = if (is_survival) 15 else 3, ccp_alpha = "cv_min", surrogates = 5
    ),
    RandomForest = list(
      ntrees = 500, max_depth = NULL, min_samples_leaf = if (is_survival) 10 else 1,
      oob_score = !isTRUE(arguments[["bootstrap"]] == 0) || !is.null(arguments[["max_samples"]])
    )
  )
  c(own, list(mode = "auto", seed = NULL))
}

# A search for the best tree of any depth would only fit the noise.
planned_depth <- function(arguments, otherwise) {
  switch(toString(arguments[["splitter"]]), optimal = 3, lookahead = 4, otherwise)
}

# The arguments of a class's `fit` that its front end takes among the dots.
fit_arguments_of <- list(GradientBoosting = c("validation", "callbacks"))

constructor_defaults <- function(type) as.list(formals(class_members[[type]]$initialize))

check_argument_names <- function(type, names, count) {
  name <- front_end_names[[type]]
  if (sum(nzchar(names, keepNA = TRUE), na.rm = TRUE) < count) {
    refuse("the arguments of ", name, " after na.action must have names")
  }
  if ("offset" %in% names) refuse(name, ' has no argument "offset"; use offset() in the formula')
  own <- c("weights", "subset", "na.action", "groups", "time", fit_arguments_of[[type]])
  check_names(name, names, c(member_arguments(type, "initialize"), own))
}
