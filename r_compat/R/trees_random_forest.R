# A random forest of exact trees.
#
# R finds classes and methods by name alone, and the package party has a class RandomForest too. So
# the name of this one has a prefix.

RandomForest <- model_class(
  "vectorforge_RandomForest",
  contains = "TreeModel",
  fields = list(
    oob_result = function(value) read_only(!missing(value), forest_oob_result(state)),
    oob_prediction = function(value) read_only(!missing(value), forest_oob_prediction(state))
  ),
  methods = list(
    initialize = function(ntrees = 50, max_depth = 6, mtry = NULL, mode = NULL,
                          criterion = NULL, min_samples_split = 2, min_samples_leaf = 1,
                          min_impurity_decrease = 0, max_leaf_nodes = NULL, ccp_alpha = 0,
                          quantile = NULL, class_weight = NULL, monotonic_cst = NULL,
                          threshold = "midpoint", seed = 42, n_jobs = NULL,
                          min_weight_fraction_leaf = 0, splitter = "best", bootstrap = TRUE,
                          max_samples = NULL, oob_score = FALSE, oob_importance = FALSE,
                          keep_targets = FALSE, warm_start = FALSE, intervals = FALSE,
                          derive = "auto", cost = NULL) {
      initialize_model(.self, environment())
    },
    fit = function(X, y = NULL, sample_weight = NULL, data = NULL, offset = NULL, groups = NULL,
                   time = NULL) {
      fit_forest(.self, X, y, sample_weight, data, offset, user_frame())
    },
    predict_quantiles = function(X, quantiles) forest_quantiles(.self, X, quantiles),
    oob_survival = function(X = NULL, times) forest_oob_curves(.self, X, times),
    predict_interval = function(X, coverage = 0.9) predict_bounds(.self, X, coverage),
    .type = function() "RandomForest"
  )
)

fit_forest <- function(model, X, y, sample_weight, data, offset = NULL, frame = NULL) {
  earlier <- warm_start_state(model)
  given <- fit_arguments(X, y, data, earlier, frame)
  fit_given(model, given, sample_weight, offset, earlier = earlier)
}

forest_quantiles <- function(model, X, quantiles) {
  values <- query(fitted_state(model), "quantiles", X, model$n_jobs, quantiles = quantiles)
  name_quantiles(values, unlist(quantiles))
}

forest_oob_curves <- function(model, X, times) {
  if (is.null(times)) refuse("survival curves need times")
  X <- rows_or_training(model, X, "oob_survival")
  curves <- query(fitted_state(model), "oob_survival", X, model$n_jobs, times = times)
  colnames(curves) <- label_text(times)
  curves
}

forest_oob_result <- function(fitted) {
  fit_results(fitted, "oob")[["score"]]
}

forest_oob_prediction <- function(fitted) {
  values <- fit_results(fitted, "oob")[["prediction"]]
  classes <- length(fitted$classes) + sum(lengths(fitted$target_classes))
  targets <- length(fitted$facts[["targets"]])
  if (is.null(values) || classes + targets == 0) {
    return(values)
  }
  if (classes == 0) {
    return(shape_like_y(matrix(values, ncol = targets, byrow = TRUE), fitted))
  }
  name_shares(matrix(values, ncol = classes, byrow = TRUE), fitted)
}

# The out-of-bag predictions in the form of predict(), with NA for a row that every tree drew.
forest_oob_values <- function(fitted) {
  if (!length(own_classes(fitted))) {
    return(forest_oob_prediction(fitted))
  }
  counts <- if (length(fitted$classes)) length(fitted$classes) else fitted$facts$target_classes
  shares <- matrix(fit_results(fitted, "oob")$prediction, ncol = sum(counts), byrow = TRUE)
  owners <- rep(seq_along(counts), counts)
  likeliest <- function(j) max.col(shares[, owners == j, drop = FALSE], "first")
  if (length(fitted$classes)) {
    return(fitted$classes[inspect(fitted$core, "oob_classes")$position + 1])
  }
  shape_like_y(do.call(cbind, lapply(seq_along(counts), likeliest)) - 1, fitted)
}
