# The parsnip engine "vectorforge".

# For each of parsnip's models, our class, and our names for parsnip's arguments.
parsnip_models <- list(
  decision_tree = list(
    type = "DecisionTree",
    arguments = c(
      tree_depth = "max_depth", min_n = "min_samples_split", cost_complexity = "cost_complexity"
    )
  ),
  rand_forest = list(
    type = "RandomForest",
    # parsnip rewrites a forest's argument named mtry into code that fails under a formula.
    arguments = c(trees = "ntrees", mtry = "drawn_columns", min_n = "min_samples_split")
  ),
  boost_tree = list(
    type = "GradientBoosting",
    arguments = c(
      trees = "ntrees", tree_depth = "max_depth", learn_rate = "learning_rate", mtry = "mtry",
      min_n = "min_samples_leaf", sample_size = "max_samples", stop_iter = "early_stopping_rounds",
      loss_reduction = "loss_reduction"
    )
  )
)

# The dials function that tunes an argument. The two ranges are those of the xgboost engine.
tuning_parameter <- function(argument) {
  switch(argument,
    learn_rate = list(pkg = "dials", fun = "learn_rate", range = c(-3, -1 / 2)),
    sample_size = list(pkg = "dials", fun = "sample_prop", range = c(0.5, 1)),
    list(pkg = "dials", fun = argument)
  )
}

fit_for_parsnip <- function(formula, data, weights = NULL, type, ..., cost_complexity = NULL,
                            groups = NULL, time = NULL, callbacks = NULL) {
  arguments <- list(...)
  names(arguments)[names(arguments) == "drawn_columns"] <- "mtry"
  # parsnip would silently drop an argument that is not registered.
  if (!is.null(arguments[["loss_reduction"]])) {
    refuse("the vectorforge engine has no loss_reduction; give set_engine() an l2_regularization")
  }
  # parsnip's min_n may be 1, which stops no more splits than 2 does.
  if (isTRUE(arguments[["min_samples_split"]] == 1)) arguments$min_samples_split <- 2
  # parsnip wraps each argument in a quosure, which is a plain call once it has no class.
  grouping <- list(groups = groups, time = time, written = unclass(substitute(groups)))
  given <- read_formula(formula, data, grouping = grouping)
  given$weights <- weights
  given <- chosen_rows(given, NULL, NULL, NULL)
  arguments <- with_mtry_capped(arguments, ncol(given$X))
  defaults <- engine_defaults(type, arguments, nrow(given$X))
  if (type == "DecisionTree" && is.null(cost_complexity)) defaults$ccp_alpha <- "cv_min"
  model <- do.call(model_types()[[type]]$new, with_defaults(arguments, defaults))
  fit_given(model, given, given$weights, NULL, callbacks = callbacks)
  if (is.null(cost_complexity)) model else prune_as_rpart(model, cost_complexity, "cost_complexity")
}

# The values of the parameters that a specification does not set. The classes' own defaults make
# small models, whereas parsnip's users expect what its other engines give. A NULL seed is drawn
# from R's generator.
engine_defaults <- function(type, arguments, rows) {
  sizes <- switch(type,
    DecisionTree = {
      split <- arguments[["min_samples_split"]]
      if (!is.numeric(split)) split <- 20
      list(
        max_depth = planned_depth(arguments, 30), min_samples_leaf = max(1, round(split / 3)),
        min_samples_split = if (identical(arguments[["splitter"]], "optimal")) 2 else split
      )
    },
    RandomForest = list(
      ntrees = 500, max_depth = NULL,
      min_samples_split = if (identical(arguments[["mode"]], "regression")) 5 else 2
    ),
    # A plain booster has leaves of 20 rows, and could not split a table of under 40 at all.
    GradientBoosting = if (is.numeric(arguments[["ntrees"]])) {
      list(min_samples_leaf = max(1, min(20, rows %/% 20)))
    }
  )
  c(sizes, list(seed = NULL))
}

register_engine <- function(name, mode) {
  engine <- "vectorforge"
  parsnip::set_model_engine(name, mode, engine)
  parsnip::set_dependency(name, engine, "vectorforge", mode)
  arguments <- parsnip_models[[name]]$arguments
  for (argument in names(arguments)) {
    dial <- tuning_parameter(argument)
    # tune then fits the most trees of a grid once, and calls multi_predict() for the others.
    has_submodel <- name == "boost_tree" && argument == "trees"
    parsnip::set_model_arg(name, engine, argument, arguments[[argument]], dial, has_submodel)
  }
  # On the way to any other interface, parsnip drops the rows with missing values.
  parsnip::set_fit(name, mode, engine, list(
    interface = "formula",
    protect = c("formula", "data", "weights"),
    func = c(pkg = "vectorforge", fun = "fit_for_parsnip"),
    defaults = list(type = parsnip_models[[name]]$type, mode = mode)
  ))
  parsnip::set_encoding(name, mode, engine, list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = FALSE
  ))
  types <- if (mode == "regression") c(numeric = "response") else c(class = "class", prob = "prob")
  for (type in names(types)) {
    parsnip::set_pred(name, mode, engine, type, list(
      pre = NULL,
      post = if (type == "prob") probability_frame,
      func = c(fun = "predict"),
      args = list(object = quote(object$fit), newdata = quote(new_data), type = types[[type]])
    ))
  }
  if (mode == "regression" && name != "decision_tree") register_intervals(name, engine)
}

register_intervals <- function(name, engine) {
  parsnip::set_pred(name, "regression", engine, "pred_int", list(
    pre = NULL,
    post = interval_frame,
    func = c(fun = "predict"),
    args = list(
      object = quote(object$fit), newdata = quote(new_data), type = "interval",
      coverage = quote(level)
    )
  ))
}

interval_frame <- function(bounds, object) {
  tibble::tibble(.pred_lower = unname(bounds[, 1]), .pred_upper = unname(bounds[, 2]))
}

# The method of multi_predict(): for each row, a table of its predictions from the first `trees`.
predict_by_trees <- function(object, new_data, type = NULL, trees = NULL, ...) {
  rounds <- fitted_state(object$fit)$facts$rounds
  if (is.null(trees)) trees <- rounds
  if (is.null(type)) type <- if (object$spec$mode == "regression") "numeric" else "class"
  if (!isTRUE(type %in% c("numeric", "class", "prob"))) {
    refuse('multi_predict takes a type of "numeric", "class" or "prob"')
  }
  stopped_early <- !is.null(model_parameters(object$fit)$early_stopping_rounds)
  tables <- lapply(sort(trees), function(count) {
    # Early stopping may have kept fewer trees than the specification asked for.
    object$spec$method$pred[[type]]$args$ntrees <- if (stopped_early) min(count, rounds) else count
    tibble::add_column(predict(object, new_data, type = type), trees = count, .before = 1)
  })
  rows <- rep(seq_len(nrow(new_data)), length(tables))
  tibble::tibble(.pred = unname(split(do.call(rbind, tables), rows)))
}

probability_frame <- function(probabilities, object) {
  as.data.frame(probabilities)
}

register_with_parsnip <- function() {
  for (name in names(parsnip_models)) {
    for (mode in c("classification", "regression")) register_engine(name, mode)
  }
}
