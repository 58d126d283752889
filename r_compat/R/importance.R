# The importance of each column, and partial dependence.

tree_importance <- function(model, kind, X = NULL, y = NULL, sample_weight = NULL, offset = NULL,
                            repeats = 5, seed = 42) {
  fitted <- fitted_state(model)
  found <- if (is.null(X) && is.null(y) && is.null(sample_weight) && is.null(offset)) {
    inspect(fitted$core, "importance", kind = kind)
  } else {
    design <- fitted[["design"]]
    if (!identical(kind, "permutation") || is.null(X) || (is.null(y) && is.null(design))) {
      refuse('importance on given rows is importance("permutation", X, y)')
    }
    if (is.null(y)) y <- design_response(design, open_table(X))
    examples <- c(
      list(
        table = fitted_table(fitted, X), weights = read_weights(sample_weight),
        offsets = read_numbers(offset_for(design, X, offset), "offset")
      ),
      read_outcome(y, length(own_classes(fitted)) > 0)
    )
    arguments <- as_record(list(repeats = repeats, seed = resolve_seed(seed)))
    .Call(core_permute_rows, fitted$core, examples, as_jobs(model$n_jobs), arguments)
  }
  stats::setNames(found$importance, fitted$facts$columns)
}

# A `grid` of the columns' values, and a matrix of `means` with a column for each output. `names`
# are those of the outputs in a table.
partial_means <- function(model, X, columns, points) {
  fitted <- fitted_state(model)
  table <- fitted_table(fitted, rows_or_training(model, X, "partial dependence"))
  if (is.numeric(columns)) columns <- columns - 1
  arguments <- as_record(list(columns = unname(columns), points = points))
  found <- .Call(core_partial_dependence, fitted$core, table, as_jobs(model$n_jobs), arguments)
  shown <- seq_along(found$kind)
  grid <- Map(grid_column, found[paste0("grid", shown - 1)], found$kind)
  list(
    grid = list2DF(stats::setNames(grid, found$name[shown])), names = found$name[-shown],
    means = matrix(found$mean, ncol = length(found$output), dimnames = list(NULL, found$output))
  )
}

# The core's labels, numbers or seconds, in the type that the column was fitted as.
grid_column <- function(values, kind) {
  switch(kind,
    category = ,
    ordered = factor(values, unique(values), ordered = kind == "ordered"),
    date = .Date(values / 86400),
    time = .POSIXct(values, "UTC"),
    duration = .difftime(values, "secs"),
    values
  )
}

dependence_frame <- function(model, X, columns, points) {
  found <- partial_means(model, X, columns, points)
  means <- lapply(seq_along(found$names), function(k) unname(found$means[, k]))
  list2DF(c(found$grid, stats::setNames(means, found$names)))
}
