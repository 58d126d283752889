# AdaBoost.

AdaBoost <- model_class(
  "AdaBoost",
  contains = "TreeModel",
  fields = list(
    tree_weights = function(value) read_only(!missing(value), state$facts$tree_weights),
    tree_errors = function(value) read_only(!missing(value), ada_boost_errors(state))
  ),
  methods = list(
    initialize = function(ntrees = 50, max_depth = 1, learning_rate = 1, mode = "auto", loss = NULL,
                          criterion = NULL, min_samples_split = 2, min_samples_leaf = 1,
                          min_impurity_decrease = 0, max_leaf_nodes = NULL, quantile = NULL,
                          class_weight = NULL, monotonic_cst = NULL, threshold = "midpoint",
                          seed = 42, n_jobs = NULL, min_weight_fraction_leaf = 0, mtry = NULL,
                          splitter = "best",
                          derive = "auto", cost = NULL) {
      initialize_model(.self, environment())
    },
    predict = function(X, ntrees = NULL) predict_values(.self, X, ntrees = ntrees),
    predict_proba = function(X, ntrees = NULL) predict_probabilities(.self, X, ntrees = ntrees),
    .type = function() "AdaBoost"
  )
)

ada_boost_errors <- function(fitted) {
  fit_results(fitted, "history")[["error"]]
}
