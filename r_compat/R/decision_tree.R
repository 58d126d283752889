# One CART tree.

DecisionTree <- model_class(
  "DecisionTree",
  contains = "TreeModel",
  fields = list(
    cv_table = function(value) read_only(!missing(value), tree_cv_table(state))
  ),
  methods = list(
    initialize = function(max_depth = 5, mode = "auto", criterion = NULL, min_samples_split = 2,
                          min_samples_leaf = 1, min_impurity_decrease = 0, max_leaf_nodes = NULL,
                          ccp_alpha = 0, quantile = NULL, class_weight = NULL, monotonic_cst = NULL,
                          threshold = "midpoint", seed = 42, n_jobs = NULL,
                          min_weight_fraction_leaf = 0, mtry = NULL, splitter = "best") {
      initialize_model(.self, environment())
    },
    pruning_path = function() tree_pruning_path(.self),
    prune = function(alpha) prune_tree(.self, alpha),
    .type = function() "DecisionTree"
  )
)

tree_pruning_path <- function(model) {
  path <- inspect(fitted_state(model)$core, "pruning_path")
  path$leaves <- as.integer(path$leaves)
  list2DF(path)
}

prune_tree <- function(model, alpha) {
  fitted <- fitted_state(model)
  core <- .Call(core_prune, fitted$core, as_record(list(alpha = alpha)))
  pruned <- model$copy()
  pruned$state <- new_fitted(core, own_classes(fitted))
  pruned$ccp_alpha <- inspect(core, "parameters")$ccp_alpha
  pruned
}

tree_cv_table <- function(fitted) {
  table <- fit_results(fitted, "cv")
  if (!length(table)) {
    return(NULL)
  }
  table$leaves <- as.integer(table$leaves)
  table$chosen <- as.logical(table$chosen)
  list2DF(table)
}
