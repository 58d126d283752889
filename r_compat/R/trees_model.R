# What trees, forests and boosted trees have in common. A subclass has the parameters `mode`, `seed`
# and `n_jobs`, and its method `.type()` returns the name that the core knows it by.

TreeModel <- model_class(
  "TreeModel",
  contains = c("Model", "VIRTUAL"),
  fields = list(
    classes = function(value) read_only(!missing(value), tree_classes(state)),
    n_features = function(value) read_only(!missing(value), tree_feature_count(state)),
    feature_names = function(value) read_only(!missing(value), tree_feature_names(state))
  ),
  methods = list(
    fit = function(X, y = NULL, sample_weight = NULL, data = NULL, offset = NULL, groups = NULL,
                   time = NULL) {
      fit_given(.self, fit_arguments(X, y, data, frame = user_frame()), sample_weight, offset)
    },
    predict = function(X, offset = NULL) predict_values(.self, X, offset = offset),
    predict_survival = function(X, times, offset = NULL) predict_curves(.self, X, times, offset),
    predict_proba = function(X) predict_probabilities(.self, X),
    apply = function(X) predict_leaves(.self, X),
    score = function(X, y, sample_weight = NULL, offset = NULL) {
      score_trees(.self, X, y, sample_weight, offset)
    },
    schema = function() schema_frame(inspect(fitted_state(.self)$core, "schema")),
    features = function() features_frame(fitted_state(.self)),
    splits = function(counts = TRUE) splits_frame(fitted_state(.self), counts),
    rules = function(max_depth = NULL, tree = 0, digits = NULL, labels = NULL, time_unit = NULL) {
      tree_rules(.self, max_depth, tree, digits, labels, time_unit)
    },
    importance = function(kind = "impurity", X = NULL, y = NULL, ...) {
      tree_importance(.self, kind, X, y, ...)
    },
    partial_dependence = function(X = NULL, columns, points = NULL) {
      dependence_frame(.self, X, columns, points)
    },
    explain = function(X, background = NULL) explain_trees(.self, X, background),
    explain_interactions = function(X) explain_pairs(.self, X),
    reasons = function(X, top = 4, background = NULL) reasons_frame(.self, X, top, background),
    plot = function(max_depth = "auto", tree = 0, main = NULL, digits = NULL, layout = "auto",
                    colors = NULL, font_size = NULL, labels = NULL, time_unit = NULL) {
      plot_tree(.self, max_depth, tree, main, digits, layout, colors, font_size, labels, time_unit)
    },
    plot_importance = function(...) plot_tree_importance(.self, ...),
    plot_dependence = function(...) plot_partial_dependence(.self, ...),
    plot_survival = function(...) plot_survival_curves(.self, ...),
    to_bytes = function() tree_bytes(.self),
    .restore = function(bytes) restore_trees(.self, bytes),
    .describe = function() describe_trees(.self)
  )
)

# Only objects that were saved by 0.1.0 and 0.2.0 call this.
training_examples <- function(model, X, y, sample_weight, data, locate = NULL, offset = NULL) {
  convert_examples(model, fit_arguments(X, y, data), sample_weight, locate, offset)
}

# `given` is from fit_arguments().
convert_examples <- function(model, given, sample_weight, locate, offset, reader = NULL) {
  if (!is.null(offset) && !is.null(given$offset)) {
    refuse("the formula has an offset(), so leave out the argument offset")
  }
  table <- read_table(given$X, locate, takes_sparse = TRUE, reader = reader)
  outcome <- read_outcome(given$y, may_classify(model$mode))
  offsets <- read_numbers(if (is.null(offset)) given$offset else offset, "offset")
  numbers <- list(weights = read_weights(sample_weight), offsets = offsets)
  grouping <- read_grouping(given[["grouping"]])
  c(list(table = table, design = given$design), numbers, grouping, outcome)
}

# Fits any tree model on what fit_arguments() gave. `earlier` is from warm_start_state().
fit_given <- function(model, given, sample_weight, offset, validation = NULL, earlier = NULL,
                      callbacks = NULL) {
  column <- given$grouping$column
  if (isTRUE(column %in% tree_feature_names(earlier))) {
    refuse(
      "groups names the column ", quoted(column), ", but warm_start keeps trees that have it as a ",
      "predictor; pass its values, or fit afresh"
    )
  }
  locate <- if (!is.null(earlier)) locator(earlier)
  reader <- if (!is.null(earlier)) tree_reader(earlier)
  training <- convert_examples(model, given, sample_weight, locate, offset, reader)
  if (is.null(reader)) reader <- table_reader(training$table)
  held_out <- if (!is.null(validation)) {
    validation_examples(model, validation, given, locate, reader)
  }
  fit_trees(model, training, held_out, earlier, callbacks)
}

# The state that a warm start adds to, or NULL to start afresh.
warm_start_state <- function(model) {
  # An object that was saved before its class had this field starts afresh.
  warm_start <- get0("warm_start", as.environment(model), inherits = FALSE, ifnotfound = FALSE)
  if (!is_number_like(warm_start) || !isTRUE(warm_start %in% 0:1)) {
    refuse("warm_start must be TRUE or FALSE")
  }
  if (warm_start == 1) model$state
}

# `training` and `validation` are from convert_examples(). For a warm start, `earlier` is the state
# of the previous fit.
fit_trees <- function(model, training, validation = NULL, earlier = NULL, callbacks = NULL) {
  force(training)
  # The fields that a user's subclass adds are not parameters of the learner.
  type <- model$.type()
  parameters <- model_parameters(model, model_types()[[type]])
  keeps_seed <- is.null(parameters[["seed"]]) && !is.null(earlier)
  parameters$seed <- if (keeps_seed) {
    inspect(earlier$core, "parameters")[["seed"]]
  } else {
    resolve_seed(parameters[["seed"]])
  }
  if (!is.null(parameters[["interaction_cst"]])) {
    parameters$interaction_cst <- flat_groups(parameters$interaction_cst)
  }
  if (!is.null(parameters[["cost"]])) parameters <- with_flat_costs(parameters)
  # R completes scikit-learn's early_stopping = TRUE to this name, where it would mean one round.
  if (is.logical(parameters[["early_stopping_rounds"]])) {
    refuse("early_stopping_rounds must be a number of rounds, such as 10, and not TRUE or FALSE")
  }
  own_type <- if (is.null(earlier)) training[["labels"]] else earlier$classes
  functions <- user_functions(parameters, callbacks, if (!length(training$other_targets)) own_type)
  fit <- .Call(
    core_fit, type, as_record(parameters), training, validation, earlier$core,
    as_jobs(parameters[["n_jobs"]]), interactive(), functions
  )
  facts <- inspect(fit$core, "describe")
  # A booster's new rows need not have every class, so it keeps its own labels.
  keeps_labels <- length(earlier$classes) && !length(fit$example_rows)
  labels <- if (keeps_labels) earlier$classes else fitted_labels(training, facts, fit$example_rows)
  fitted <- new_fitted(fit$core, labels, facts)
  fitted$design <- training[["design"]]
  fitted$time_unit <- training[["time_unit"]]
  fitted$labelled <- (if (is.null(earlier)) training$table else earlier)[["labelled"]]
  if (length(fitted$design$computed)) fitted$design$is_stored <- TRUE
  set_fields(model, list(state = fitted))
}

# Puts `cost` in the form of the core's data/class_costs.hpp.
with_flat_costs <- function(parameters) {
  cost <- parameters$cost
  if (is.data.frame(cost)) cost <- as.matrix(cost)
  if (is.list(cost) && all(lengths(cost) == length(cost))) cost <- do.call(rbind, cost)
  if (!is.matrix(cost) || nrow(cost) != ncol(cost)) refuse("cost must be a square matrix")
  # A side without names follows the other side, or else the order of the classes.
  labels <- Filter(length, dimnames(cost))
  parameters$cost <- as.vector(t(cost))
  parameters$cost.keys <- if (length(labels)) c(labels[[1]], labels[[length(labels)]])
  parameters
}

predict_values <- function(model, X, ...) {
  fitted <- fitted_state(model)
  values <- query(fitted, "value", X, model$n_jobs, ...)
  if (length(fitted$facts[["targets"]])) {
    return(shape_like_y(values, fitted))
  }
  if (ncol(values) > 1) {
    return(name_quantiles(values, fitted$facts$quantiles))
  }
  dim(values) <- NULL
  if (length(fitted$classes)) fitted$classes[as.integer(values) + 1L] else values
}

predict_probabilities <- function(model, X, ...) {
  fitted <- fitted_state(model)
  name_shares(query(fitted, "probability", X, model$n_jobs, ...), fitted)
}

name_shares <- function(shares, fitted) {
  if (length(fitted$target_classes)) {
    return(probabilities_by_target(shares, fitted))
  }
  name_probabilities(shares, fitted$classes)
}

predict_curves <- function(model, X, times, offset = NULL) {
  is_survival <- isTRUE(fitted_state(model)$facts[["survival"]] == 1)
  if (is.null(times) && is_survival) refuse("survival curves need times")
  curves <- query(fitted_state(model), "survival", X, model$n_jobs, times = times, offset = offset)
  colnames(curves) <- label_text(times)
  curves
}

# As quantile() names them.
quantile_names <- function(quantiles) sprintf("%.7g%%", 100 * quantiles)

name_quantiles <- function(values, quantiles) {
  colnames(values) <- quantile_names(quantiles)
  values
}

predict_bounds <- function(model, X, coverage) {
  bounds <- query(fitted_state(model), "interval", X, model$n_jobs, coverage = coverage)
  colnames(bounds) <- c("lower", "upper")
  bounds
}

predict_leaves <- function(model, X) {
  fitted <- fitted_state(model)
  leaves <- query(fitted, "leaf", X, model$n_jobs)
  storage.mode(leaves) <- "integer"
  if (fitted$facts$type == "DecisionTree") leaves[, 1] else leaves
}

tree_rules <- function(model, max_depth, tree, digits = NULL, labels = NULL, time_unit = NULL) {
  inspect(
    fitted_state(model)$core, "rules",
    max_depth = max_depth, tree = tree, digits = digits, labels = labels,
    time_unit = survival_unit(model, time_unit)
  )$text
}

# c() makes an ordinary vector of the bytes, which does not keep the unpacked model alive.
tree_bytes <- function(model) {
  bytes_with_terms(fitted_state(model))
}

tree_classes <- function(fitted) {
  if (length(fitted$target_classes)) {
    return(stats::setNames(lapply(fitted$target_classes, in_own_order), fitted$facts$targets))
  }
  if (length(fitted$classes)) fitted$classes[declared_order(fitted)]
}

in_own_order <- function(classes) if (is.factor(classes)) sort(classes) else classes

tree_feature_count <- function(fitted) {
  if (!is.null(fitted)) length(fitted$facts$columns)
}

tree_feature_names <- function(fitted) {
  if (isTRUE(fitted$facts$named == 1)) fitted$facts$columns
}

# The core's api/arguments.hpp describes the forms of the arguments.
restore_trees <- function(model, bytes) {
  fitted <- new_fitted(.Call(core_load, bytes))
  answer <- inspect(fitted$core, "arguments")
  convert <- function(name, form) {
    values <- answer[[name]]
    keys <- answer[[paste0(name, ".keys")]]
    labels <- if (startsWith(form, "by_")) label_text(fitted$classes[keys + 1])
    switch(form,
      flag = as.logical(values),
      by_class = stats::setNames(values, labels),
      by_pair = matrix(values, length(labels), byrow = TRUE, dimnames = list(labels, labels)),
      groups = unname(split(if (is.numeric(values)) as.integer(values + 1) else values, keys)),
      if (length(values)) values
    )
  }
  is_field <- answer$name %in% names(model_parameters(model))
  set_fields(model, c(Map(convert, answer$name, answer$form)[is_field], list(state = fitted)))
}
