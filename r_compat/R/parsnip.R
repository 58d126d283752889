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

fit_for_parsnip <- function(formula, data, weights = NULL, type, ..., cost_complexity = NULL) {
  arguments <- list(...)
  names(arguments)[names(arguments) == "drawn_columns"] <- "mtry"
  # parsnip would silently drop an argument that is not registered.
  if (!is.null(arguments[["loss_reduction"]])) {
    refuse("the vectorforge engine has no loss_reduction; give set_engine() an l2_regularization")
  }
  # parsnip's min_n may be 1, which stops no more splits than 2 does.
  if (isTRUE(arguments[["min_samples_split"]] == 1)) arguments$min_samples_split <- 2
  defaults <- engine_defaults(type, arguments, nrow(data))
  arguments <- c(arguments, defaults[setdiff(names(defaults), names(arguments))])
  model <- do.call(model_types()[[type]]$new, arguments)
  if (!is.null(cost_complexity)) {
    return(prune_as_rpart(model$fit(formula, data, weights), cost_complexity))
  }
  if (type == "DecisionTree" && is.null(arguments[["ccp_alpha"]])) {
    model$ccp_alpha <- best_alpha(model, formula, data, weights)
  }
  model$fit(formula, data, weights)
  model
}

# The values of the parameters that a specification does not set. The classes' own defaults make
# small models, whereas parsnip's users expect what its other engines give. A NULL seed is drawn
# from R's generator.
engine_defaults <- function(type, arguments, rows) {
  sizes <- switch(type,
    DecisionTree = {
      split <- arguments[["min_samples_split"]]
      if (!is.numeric(split)) split <- 20
      list(max_depth = 30, min_samples_split = split, min_samples_leaf = max(1, round(split / 3)))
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

# The alpha of the smallest subtree with the least cross-validated error. The one-standard-error
# rule of ccp_alpha = "cv" prunes further, which on small tables predicts worse than rpart does.
best_alpha <- function(tree, formula, data, weights) {
  table <- set_fields(tree$copy(), list(ccp_alpha = "cv"))$fit(formula, data, weights)$cv_table
  max(table$ccp_alphas[table$error == min(table$error)])
}

# As in rpart, the cost of a leaf is a share of the error at the root: of the misclassified weight
# for classes, and of the loss for numbers.
prune_as_rpart <- function(tree, share) {
  if (!is.numeric(share) || length(share) != 1 || !isTRUE(share >= 0)) {
    refuse("cost_complexity must be one number of at least 0")
  }
  fitted <- fitted_state(tree)
  if (length(fitted$classes)) {
    core <- .Call(core_prune, fitted$core, as_record(list(cp = share)))
    return(set_fields(tree, list(state = new_fitted(core, fitted$classes))))
  }
  losses <- tree$pruning_path()$impurities
  tree$prune(share * losses[[length(losses)]])
}

register_engine <- function(name, mode) {
  engine <- "vectorforge"
  parsnip::set_model_engine(name, mode, engine)
  parsnip::set_dependency(name, engine, "vectorforge", mode)
  arguments <- parsnip_models[[name]]$arguments
  for (argument in names(arguments)) {
    dial <- tuning_parameter(argument)
    parsnip::set_model_arg(name, engine, argument, arguments[[argument]], dial, FALSE)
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
}

probability_frame <- function(probabilities, object) {
  as.data.frame(probabilities)
}

register_with_parsnip <- function() {
  for (name in names(parsnip_models)) {
    for (mode in c("classification", "regression")) register_engine(name, mode)
  }
}
