# The state of a fitted tree model. It is one value, so that a refit replaces it in one step.
#
#   core     the model file's `bytes`, and a `cache` of them that the core fills on demand
#   facts    the core's description of the model: its columns, classes and number of rounds
#   classes  sorted as in the core, in y's own type. Empty for regression
#   target_classes  only for several columns of classes, in place of `classes`: those of each
#   design   only after a fit with a formula: see formula_reading.R
#   time_unit  only after a fit on survival times that were a difftime: its units
#   labelled  only after a fit on haven columns: see data_as_fitted.R
#   training  only after vf_tree() or its like: see front_training.R

# `labels` is `classes` or `target_classes`, and by default the file's own.
new_fitted <- function(core, labels = NULL, facts = inspect(core, "describe")) {
  fitted <- list(core = core, facts = facts)
  with_classes <- which(facts$target_classes > 0)
  if (!length(with_classes)) {
    return(c(fitted, list(classes = if (is.null(labels)) stored_labels(facts) else labels)))
  }
  stored <- function(j) stored_labels(inspect(core, "classes", target = j - 1))
  if (is.null(labels)) labels <- lapply(with_classes, stored)
  c(fitted, list(classes = NULL, target_classes = labels))
}

own_classes <- function(fitted) {
  if (length(fitted$target_classes)) fitted$target_classes else fitted$classes
}

# Reads something from a fitted model, as a named list. The core's inspection.hpp lists the values
# that `question` can take.
inspect <- function(core, question, ...) {
  .Call(core_inspect, core, question, as_record(list(...)))
}

# The function that finds the model's columns in a table.
locator <- function(fitted) {
  function(names, width) .Call(core_locate, fitted$core, names, width)
}

# The columns of X that the model uses, unconverted, in a data frame unless X is sparse.
model_columns <- function(fitted, X) {
  X <- design_columns(fitted[["design"]], X)
  source <- open_table(X)
  positions <- locator(fitted)(source$names, source$width)
  if (is_sparse(X)) {
    return(X[, positions, drop = FALSE])
  }
  columns <- with_stored_terms(fitted, lapply(positions, source$column), source$names[positions])
  list2DF(stats::setNames(columns, fitted$facts$columns))
}

# The model's columns of X, converted for the core.
fitted_table <- function(fitted, X) {
  X <- design_columns(fitted[["design"]], X)
  read_table(X, locator(fitted), takes_sparse = TRUE, reader = tree_reader(fitted))
}

tree_reader <- function(fitted) {
  reader <- schema_reader(fitted[["labelled"]], inspect(fitted$core, "schema"))
  if (any(fitted$facts[["imported"]] %in% c("rpart", "ranger"))) reader$read <- as_rpart_reads
  reader
}

# A matrix with a row of results for each row of X.
query <- function(fitted, output, X, n_jobs, ..., offset = NULL) {
  table <- fitted_table(fitted, X)
  arguments <- list(...)
  if (output != "leaf") offset <- offset_for(fitted[["design"]], X, offset)
  arguments$offset <- read_numbers(offset, "offset")
  .Call(core_query, fitted$core, output, table, as_jobs(n_jobs), as_record(arguments))
}

# One section of the results that a fit stores beside its trees, such as "cv" or "oob". It is empty
# if the fit did not compute that section.
fit_results <- function(fitted, section) {
  if (is.null(fitted)) {
    return(list())
  }
  prefix <- paste0(section, ".")
  results <- inspect(fitted$core, "results")
  results <- results[startsWith(names(results), prefix)]
  stats::setNames(results, substring(names(results), nchar(prefix) + 1))
}

# What only R knows about a classifier's labels: a vector of length 0 with y's type and levels.
# NULL for regression. The bridge to Python carries it beside the bytes.
label_prototype <- function(model) {
  classes <- fitted_state(model)$classes
  if (length(classes)) classes[0]
}

# Makes a classifier predict in the type and levels of `prototype`, a factor or a plain vector.
set_label_prototype <- function(model, prototype) {
  fitted <- fitted_state(model)
  fitted$classes <- stored_labels(fitted$facts, prototype)
  model$state <- fitted
  invisible(model)
}
