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
                          min_weight_fraction_leaf = 0, mtry = NULL, splitter = "best",
                          derive = "auto", surrogates = 0, cost = NULL, folds = 10) {
      initialize_model(.self, environment())
    },
    surrogate_splits = function() surrogates_frame(fitted_state(.self)),
    pruning_path = function() tree_pruning_path(.self),
    prune = function(alpha) prune_tree(.self, alpha),
    plot_cv = function(main = NULL, ...) plot_cv_table(.self, main, ...),
    .type = function() "DecisionTree"
  )
)

tree_pruning_path <- function(model) {
  path <- inspect(fitted_state(model)$core, "pruning_path")
  path$leaves <- as.integer(path$leaves)
  list2DF(path)
}

prune_tree <- function(model, alpha) {
  pruned <- pruned_copy(model, list(alpha = alpha))
  pruned$ccp_alpha <- inspect(pruned$state$core, "parameters")$ccp_alpha
  pruned
}

pruned_copy <- function(model, arguments) {
  fitted <- fitted_state(model)
  state <- new_fitted(.Call(core_prune, fitted$core, as_record(arguments)), own_classes(fitted))
  state$design <- fitted[["design"]]
  state$labelled <- fitted[["labelled"]]
  state$time_unit <- fitted[["time_unit"]]
  pruned <- set_fields(model$copy(), list(state = state))
  if (is.null(fitted[["training"]])) pruned else keep_training(pruned, fitted$training)
}

# As in rpart, the cost of a leaf is a share of the error at the root: of the misclassified weight
# or `cost` for classes, and of the loss for numbers. `subject` names the share in an error.
prune_as_rpart <- function(tree, share, subject) {
  if (!is.numeric(share) || length(share) != 1 || !isTRUE(share >= 0)) {
    refuse(subject, " must be one number of at least 0")
  }
  if (length(fitted_state(tree)$classes)) {
    return(pruned_copy(tree, list(cp = share)))
  }
  losses <- tree$pruning_path()$impurities
  tree$prune(share * losses[[length(losses)]])
}

# The method for the generics prune() of rpart and of the package generics.
prune_method <- function(tree, cp = NULL, ..., alpha = NULL, leaves = NULL) {
  if (...length() || is.null(cp) + is.null(alpha) + is.null(leaves) != 2) {
    refuse("prune takes one of cp, alpha and leaves")
  }
  if (!is.null(cp)) {
    return(prune_as_rpart(tree, cp, "cp"))
  }
  if (!is.null(leaves)) {
    if (!is.numeric(leaves) || !isTRUE(leaves >= 1)) {
      refuse("leaves must be one number of at least 1")
    }
    path <- tree_pruning_path(tree)
    # An alpha of 0 prunes nothing, not even the splits that gain nothing.
    first <- which(path$leaves <= leaves)[[1]]
    alpha <- max(path$ccp_alphas[[first]], if (first > 1) .Machine$double.xmin)
  }
  prune_tree(tree, alpha)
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
