# What the models that are not trees have in common: their state is a few named arrays.
#
#   stored   the arrays of the model file. The core's baselines/stored.cpp checks their shapes
#   facts    the kind, the labels and any declared order of the classes
#   classes  sorted as in the core, in y's own type. Empty unless the model is a classifier
#   labelled  only after a fit on haven columns: see data_as_fitted.R
#   found    intermediate results of the fit, which the model file does not keep

ArrayModel <- model_class(
  "ArrayModel",
  contains = c("Model", "VIRTUAL"),
  fields = list(
    n_features = function(value) view(!missing(value), state, feature_count),
    feature_names = function(value) view(!missing(value), state, feature_names)
  ),
  methods = list(
    initialize = function() initialize_model(.self, environment()),
    schema = function() schema_frame(fitted_state(.self)$stored),
    to_bytes = function() array_bytes(.self),
    .restore = function(bytes) restore_arrays(.self, bytes),
    .describe = function() describe_arrays(.self)
  )
)

Predictor <- model_class(
  "Predictor",
  contains = c("ArrayModel", "VIRTUAL"),
  fields = list(classes = function(value) read_only(!missing(value), tree_classes(state))),
  methods = list(
    score = function(X, y, sample_weight = NULL) score_model(.self, X, y, sample_weight)
  )
)

# The value of a read-only field: `read(state, ...)`, or NULL before a fit. `read` is looked up in
# the package, since in the object a field such as `feature_names` hides the function of its name.
view <- function(given, state, read, ...) {
  read <- eval(substitute(read), topenv())
  read_only(given, if (!is.null(state)) read(state, ...))
}

new_arrays <- function(arrays) {
  transient <- startsWith(names(arrays), "fit.")
  found <- stats::setNames(arrays[transient], substring(names(arrays)[transient], 5))
  facts <- list(
    class_kind = arrays[["classes.kind"]][[1]], classes = arrays[["classes.label"]],
    class_levels = arrays[["classes.level"]], class_positions = arrays[["classes.position"]],
    class_ordered = arrays[["classes.ordered"]]
  )
  list(stored = arrays[!transient], facts = facts, classes = stored_labels(facts), found = found)
}

# The core's part of a fit. `data` is from read_table() or read_examples().
learn_arrays <- function(type, data, parameters = list(), n_jobs = NULL) {
  has_y <- !is.null(data[["labels"]])
  state <- new_arrays(
    .Call(core_arrays_fit, type, as_record(parameters), data, has_y, as_jobs(n_jobs))
  )
  if (has_y) state$classes <- own_labels(data$labels, state$found$example_rows + 1)
  state$labelled <- (if (has_y) data$table else data)[["labelled"]]
  state
}

# Sets a model's state. It adds the arrays in `...`, and drops the intermediate results.
finish_fit <- function(model, state, ...) {
  state$stored <- c(state$stored, lapply(list(...), as.double))
  # The core has checked any model that it fitted alone.
  if (...length()) .Call(core_arrays_check, state$stored)
  state$found <- list()
  model$state <- state
  invisible(model)
}

query_table <- function(stored, table, n_jobs = NULL, probabilities = FALSE) {
  .Call(core_arrays_query, stored, table, probabilities, as_jobs(n_jobs))
}

# A matrix with a row of results for each row of X.
query_arrays <- function(state, X, ...) {
  locate <- function(names, width) {
    .Call(core_locate_like, feature_names(state), feature_count(state), names, width)
  }
  query_table(state$stored, read_table(X, locate, reader = array_reader(state)), ...)
}

array_reader <- function(state) schema_reader(state[["labelled"]], state$stored)

feature_count <- function(state) length(state$stored[["columns.name"]])

feature_names <- function(state) {
  if (state$stored[["columns.named"]][[1]] == 1) state$stored[["columns.name"]]
}

stored_array <- function(state, name) state$stored[[name]]

# A stored array that has one number for each feature, as a named vector.
stored_vector <- function(state, name) {
  stats::setNames(state$stored[[name]], feature_names(state))
}

# A stored array as a matrix with one column for each feature.
stored_matrix <- function(state, name) {
  values <- matrix(state$stored[[name]], ncol = feature_count(state), byrow = TRUE)
  colnames(values) <- feature_names(state)
  values
}

# A transformer's result has names if the columns of the fit had any.
name_result <- function(values, state, names) {
  if (!is.null(feature_names(state))) colnames(values) <- names
  values
}

array_bytes <- function(model) {
  .Call(core_arrays_pack, fitted_state(model)$stored)
}

restore_arrays <- function(model, bytes) {
  arrays <- .Call(core_arrays_unpack, bytes)
  for (name in setdiff(names(model_parameters(model)), "n_jobs")) {
    model$field(name, arrays[[paste0("parameters.", name)]])
  }
  finish_fit(model, new_arrays(arrays))
}

describe_arrays <- function(model) {
  state <- fitted_state(model)
  kept <- state$stored[startsWith(names(state$stored), "parameters.")]
  settings <- sprintf("%s = %s", substring(names(kept), 12), vapply(kept, deparse1, ""))
  width <- feature_count(state)
  sprintf(
    "%s(%s), fitted on %d column%s", class_name(model), toString(settings), width,
    if (width == 1) "" else "s"
  )
}

predict.Model <- function(object, newdata, type = c("response", "prob"), ...) {
  if (missing(newdata)) refuse("predict needs newdata")
  if (...length()) refuse("predict takes only newdata and type")
  method <- if (match.arg(type) == "prob") "predict_proba" else "predict"
  needed_method(object, method)(newdata)
}
