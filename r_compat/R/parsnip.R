# The parsnip engine "vectorforge".

# For each of parsnip's models, our class, and our names for parsnip's arguments. The dials package
# calls each argument by parsnip's name, except as dials_name() says.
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

dials_name <- function(argument) {
  if (argument == "sample_size") "sample_prop" else argument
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
  model <- do.call(model_types()[[type]]$new, arguments)
  model$fit(formula, data, weights)
  if (!is.null(cost_complexity)) model <- prune_relative(model, cost_complexity)
  model
}

# As in rpart, the cost of a leaf is a share of the loss at the root.
prune_relative <- function(tree, share) {
  if (!is.numeric(share) || length(share) != 1 || !isTRUE(share >= 0)) {
    refuse("cost_complexity must be one number of at least 0")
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
    dial <- list(pkg = "dials", fun = dials_name(argument))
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
