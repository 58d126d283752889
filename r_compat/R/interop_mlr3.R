# The models as learners of mlr3, from "classif.vf_tree" to "regr.vf_additive".

register_with_mlr3 <- function() {
  for (model in names(front_end_types)) {
    for (task_type in c("classif", "regr")) {
      mlr3::mlr_learners$add(mlr3_key(model, task_type), mlr3_class(model, task_type))
    }
  }
}

mlr3_key <- function(model, task_type) paste0(task_type, ".vf_", model)

# The R6 class of one learner. R6 runs its methods in this package's namespace, where they cannot
# see this function's variables, so they read `model` and `task_type` from a private field. A worker
# that receives a learner therefore loads the package, and needs nothing else.
mlr3_class <- function(model, task_type) {
  # R6 binds these three names in each object. They are defined here only for R's code checks.
  self <- private <- super <- NULL
  public <- list(
    initialize = function() do.call(super$initialize, do.call(mlr3_description, private$.kind)),
    importance = function() sort(trained_model(self)$importance(), decreasing = TRUE)
  )
  hidden <- list(
    .kind = list(model = model, task_type = task_type),
    .train = function(task) {
      arguments <- self$param_set$get_values(tags = "train")
      arguments$weights <- private$.get_weights(task)
      fit_for_mlr3(private$.kind$model, task, arguments)
    },
    .predict = function(task) predict_for_mlr3(self$model, task, self$predict_type)
  )
  if (model == "forest") {
    public$oob_error <- function() mlr3_oob_error(trained_model(self))
    # mlr3 calls this after each training, and keeps the result even if it discards the model.
    hidden$.extract_oob_error <- function() if (length(self$model$oob_result)) self$oob_error()
  }
  capitalised <- function(word) paste0(toupper(substring(word, 1, 1)), substring(word, 2))
  parent <- paste0("Learner", capitalised(task_type))
  # R6Class() keeps the expression of the parent class, and evaluates it in `parent_env`.
  do.call(R6::R6Class, list(
    paste0(parent, "Vf", capitalised(model)), public, hidden,
    inherit = call("::", quote(mlr3), as.name(parent)), parent_env = topenv()
  ))
}

# The arguments of the constructor of mlr3's own class.
mlr3_description <- function(model, task_type) {
  classifies <- task_type == "classif"
  list(
    id = mlr3_key(model, task_type),
    param_set = mlr3_parameters(front_end_types[[model]], classifies),
    predict_types = c("response", if (classifies) "prob"),
    feature_types = c(
      "logical", "integer", "numeric", "character", "factor", "ordered", "POSIXct", "Date"
    ),
    properties = c(
      "missings", "weights", "importance",
      # Older versions of mlr3 do not know this property.
      intersect("new_levels", mlr3::mlr_reflections$learner_properties[[task_type]]),
      if (classifies) c("twoclass", "multiclass"), if (model == "forest") "oob_error"
    ),
    packages = "vectorforge",
    label = paste("vectorforge", front_end_types[[model]]),
    man = paste0("vectorforge::mlr_learners_", mlr3_key(model, task_type))
  )
}

# The parameters, and the words of `criterion`, `loss` and `metric`, that suit one kind of response.
# A learner leaves out the others, so that a search does not draw them.
only_for_classes <- c(
  "class_weight", "cost", "gini", "entropy", "misclassification", "log_loss", "auc",
  "average_precision", "accuracy"
)
only_for_numbers <- c(
  "quantile", "tweedie_power", "intervals", "keep_targets", "squared_error", "absolute_error",
  "huber", "poisson", "gamma", "tweedie", "rmse", "mae"
)
only_for_other_tasks <- c("log_rank", "cox", "lambdarank", "ndcg")

# The parameter set of a class. Its types and ranges are those of the core's table, of which
# parameters.csv is a generated copy, and its defaults are those of vf_tree() and its like.
mlr3_parameters <- function(type, classifies) {
  table <- utils::read.csv(system.file("parameters.csv", package = "vectorforge"))
  unsuited <- c(if (classifies) only_for_numbers else only_for_classes, only_for_other_tasks)
  # The task decides the mode, and each training starts from a new model.
  table <- table[table$model == type & !table$name %in% c("mode", "warm_start", unsuited), ]
  defaults <- with_defaults(front_end_defaults(type, list(), list()), constructor_defaults(type))
  domains <- lapply(split(table, factor(table$name, table$name)), function(row) {
    words <- setdiff(strsplit(row$words, " ", fixed = TRUE)[[1]], unsuited)
    mlr3_domain(row, words, defaults[[row$name]])
  })
  parameters <- do.call(paradox::ps, domains)
  # By mlr3's convention a learner uses one thread, since the resamples may run in parallel.
  parameters$set_values(n_jobs = 1L)
  parameters
}

# The values that one `row` of the table allows, which include the `words`.
mlr3_domain <- function(row, words, default) {
  domain <- function(make, ..., special = list()) {
    tags <- c("train", if (row$name == "n_jobs") "threads")
    if (is.null(default) || row$type == "limit") special <- c(special, list(NULL))
    do.call(make, list(..., special_vals = special, default = default, tags = tags))
  }
  if (row$name %in% c("loss", "metric")) {
    return(domain(paradox::p_uty, custom_check = word_or_function(words)))
  }
  special <- c(as.list(words), if (row$type == "limit") Inf)
  switch(row$type,
    flag = domain(paradox::p_lgl, special = special),
    integer = ,
    limit = domain(paradox::p_int, lower = row$lower, upper = row$upper, special = special),
    # A learner predicts one number for a row, so it takes one quantile where a model takes several.
    number = ,
    several = domain(paradox::p_dbl, lower = row$lower, upper = row$upper, special = special),
    word = domain(paradox::p_fct, levels = words),
    domain(paradox::p_uty)
  )
}

# A check in paradox's form, which returns TRUE or else a message.
word_or_function <- function(words) {
  force(words)
  function(x) {
    is_allowed <- is.function(x) || (is.character(x) && isTRUE(x %in% words))
    if (is_allowed) TRUE else paste("Must be a function, or one of", toString(quoted(words)))
  }
}

fit_for_mlr3 <- function(model, task, arguments) {
  X <- task_features(task)
  y <- task$truth()
  arguments$groups <- task$groups$group
  if ("twoclass" %in% task$properties) {
    # mlr3 puts the positive class first, whereas monotonic_cst and raw scores refer to the later
    # level. Values that were given in the task's order get names before the levels change places.
    arguments <- with_class_names(arguments, levels(y))
    y <- factor(y, c(task$negative, task$positive))
  }
  fit_columns(model, X, y, task$target_names, with_mtry_capped(arguments, ncol(X)))
}

# Names a `class_weight` or a `cost` that is given by position after the `classes`.
with_class_names <- function(arguments, classes) {
  weight <- arguments[["class_weight"]]
  if (length(weight) == length(classes) && is.null(names(weight))) {
    names(arguments$class_weight) <- classes
  }
  cost <- arguments[["cost"]]
  if (is.list(cost) && !is.data.frame(cost)) cost <- do.call(rbind, cost)
  if (identical(dim(cost), rep(length(classes), 2)) && is.null(unlist(dimnames(cost)))) {
    arguments$cost <- structure(cost, dimnames = list(classes, classes))
  }
  arguments
}

task_features <- function(task) as.data.frame(task$data(cols = task$feature_names))

# mlr3 would derive the classes from the probabilities, but that would ignore a `cost`.
predict_for_mlr3 <- function(model, task, predict_type) {
  X <- task_features(task)
  prediction <- list(response = predict(model, X))
  if (predict_type == "prob") prediction$prob <- predict(model, X, "prob")
  prediction
}

trained_model <- function(learner) {
  if (is.null(learner$model)) {
    refuse("No model stored; train the learner, or resample it with store_models = TRUE")
  }
  learner$model
}

# The share of wrong classes, or the mean squared error. A class's error is 0 or 1, so both are the
# mean of the squares. A row that every tree drew has no error, and is left out.
mlr3_oob_error <- function(model) {
  training <- oob_training(model)
  errors <- prediction_errors(fitted_state(model), training$y, training$fitted)
  weights <- if (length(training$weights)) training$weights else rep(1, length(errors))
  stats::weighted.mean(errors^2, weights, na.rm = TRUE)
}
