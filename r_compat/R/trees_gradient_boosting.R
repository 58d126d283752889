# Gradient-boosted trees.

GradientBoosting <- model_class(
  "GradientBoosting",
  contains = "TreeModel",
  fields = list(
    rounds = function(value) read_only(!missing(value), boosted_rounds(state)),
    chosen_params = function(value) read_only(!missing(value), chosen_parameters(state))
  ),
  methods = list(
    initialize = function(ntrees = "auto", max_depth = "auto", learning_rate = "auto",
                          mode = "auto", loss = NULL, max_bins = 255, max_leaf_nodes = NULL,
                          min_samples_leaf = "auto", l2_regularization = "auto",
                          max_samples = "auto", mtry = "auto", quantile = NULL, class_weight = NULL,
                          monotonic_cst = NULL, early_stopping_rounds = NULL,
                          validation_fraction = 0.1, seed = 42, n_jobs = NULL, intervals = FALSE,
                          tweedie_power = 1.5, metric = NULL, interaction_cst = NULL,
                          warm_start = FALSE,
                          derive = "auto", cost = NULL) {
      initialize_model(.self, environment())
    },
    fit = function(X, y = NULL, sample_weight = NULL, data = NULL, validation = NULL,
                   offset = NULL, groups = NULL, time = NULL, callbacks = NULL) {
      fit_boosting(.self, X, y, sample_weight, data, validation, offset, user_frame(), callbacks)
    },
    predict = function(X, ntrees = NULL, offset = NULL) {
      predict_values(.self, X, ntrees = ntrees, offset = offset)
    },
    predict_proba = function(X, ntrees = NULL, offset = NULL) {
      predict_probabilities(.self, X, ntrees = ntrees, offset = offset)
    },
    predict_raw = function(X, ntrees = NULL, offset = NULL) {
      predict_scores(.self, X, ntrees = ntrees, offset = offset)
    },
    predict_interval = function(X, coverage = 0.9) predict_bounds(.self, X, coverage),
    score = function(X, y, sample_weight = NULL, offset = NULL, groups = NULL) {
      score_trees(.self, X, y, sample_weight, offset, groups)
    },
    history = function() boosting_history(.self),
    plot_history = function(main = NULL, ...) plot_boosting_history(.self, main, ...),
    .type = function() "GradientBoosting"
  )
)

fit_boosting <- function(model, X, y, sample_weight, data, validation, offset = NULL,
                         frame = NULL, callbacks = NULL) {
  earlier <- warm_start_state(model)
  given <- fit_arguments(X, y, data, earlier, frame)
  fit_given(model, given, sample_weight, offset, validation, earlier, callbacks)
}

# Converts a validation set. `given` is the training set, and `locate` is NULL unless a warm start
# has chosen the columns.
validation_examples <- function(model, validation, given, locate, reader = NULL) {
  design <- given$design
  held <- validation_arguments(validation, !is.null(design))
  if (is.null(locate)) {
    source <- open_table(given$X)
    locate <- function(names, n) .Call(core_locate_like, source$names, source$width, names, n)
  }
  tryCatch(
    {
      rows <- if (inherits(held$X, "formula")) {
        read_formula(held$X, held$y, design)
      } else {
        if (is.data.frame(validation)) held$y <- design_response(design, open_table(validation))
        list(
          X = design_columns(design, held$X), y = held$y,
          offset = if (is.null(held$offset)) offset_for(design, held$X, NULL)
        )
      }
      rows$grouping <- if (has_queries(model)) list(groups = validation_groups(held, given))
      convert_examples(model, rows, held$sample_weight, locate, held$offset, reader)
    },
    error = function(error) refuse("in the validation set, ", conditionMessage(error))
  )
}

# Whether the loss or the metric ranks the rows of each group.
has_queries <- function(model) {
  parameters <- model_parameters(model)
  identical(parameters[["loss"]], "lambdarank") || identical(parameters[["metric"]], "ndcg")
}

# The groups of a validation set, which are by default in the column that the fit named.
validation_groups <- function(held, given) {
  table <- if (inherits(held$X, "formula")) held$y else held$X
  groups <- held[["groups"]]
  if (is.null(groups)) groups <- intersect(given$grouping$column, open_table(table)$names)
  if (length(groups)) resolve_grouping(list(groups = groups), table)$groups
}

# `validation` as a named list of X, y, and any weights, offset and groups. A data frame on its own
# is read with the formula of the fit.
validation_arguments <- function(validation, has_formula) {
  if (is.data.frame(validation) && has_formula) {
    return(list(X = validation))
  }
  slots <- c("X", "y", "sample_weight", "offset", "groups")
  is_list <- is.list(validation) && !is.object(validation)
  places <- match(c(names(validation), character(length(validation)))[seq_along(validation)], slots)
  places[is.na(places)] <- which(is.na(places))
  if (!is_list || !identical(places[1:2], 1:2) || any(diff(places) <= 0) || max(places) > 5) {
    refuse(
      "validation must be list(X, y), which sample_weight, offset and groups may follow in that ",
      "order, or a data frame if the fit has a formula"
    )
  }
  stats::setNames(validation, slots[places])
}

# An unused level has no finite score, and so no column.
predict_scores <- function(model, X, ...) {
  fitted <- fitted_state(model)
  scores <- query(fitted, "raw", X, model$n_jobs, ...)
  if (ncol(scores) == 1) {
    return(scores[, 1])
  }
  if (length(fitted$facts[["targets"]])) {
    colnames(scores) <- target_output_names(fitted)
    return(scores)
  }
  if (!length(fitted$classes)) {
    return(name_quantiles(scores, fitted$facts$quantiles))
  }
  colnames(scores) <- label_text(fitted$classes)
  scores[, declared_order(fitted), drop = FALSE]
}

boosted_rounds <- function(fitted) {
  if (!is.null(fitted)) as.integer(fitted$facts$rounds)
}

chosen_parameters <- function(fitted) {
  if (!is.null(fitted)) inspect(fitted$core, "chosen")
}

boosting_history <- function(model) {
  losses <- fit_results(fitted_state(model), "history")
  list2DF(c(list(round = seq_along(losses$training) - 1L), losses))
}
