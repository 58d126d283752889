# Partial dependence.

# A `grid` of the columns' values, and a matrix of `means` with a column for each output. `names`
# are those of the outputs in a table.
partial_means <- function(model, X, columns, points) {
  fitted <- fitted_state(model)
  X <- rows_or_training(model, X, "partial dependence")
  if (is.character(columns) && any(columns %in% design_inputs(fitted[["design"]]))) {
    return(variable_means(model, X, columns, points))
  }
  table <- fitted_table(fitted, X)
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

# The same for variables that the formula computes terms from, which only R can do. Every term then
# follows the variable.
variable_means <- function(model, X, columns, points) {
  fitted <- fitted_state(model)
  unknown <- setdiff(columns, c(design_inputs(fitted$design), fitted$facts$columns))
  if (length(unknown)) refuse("the model has no column ", quoted(unknown[[1]]))
  source <- open_table(X)
  rows <- plain_frame(
    stats::setNames(lapply(seq_len(source$width), source$column), source$names), source$rows
  )
  # A tree without splits has the core's grid for those variables. Its calendar parts keep a grid
  # of times in step with the week, which any term may follow.
  stump <- DecisionTree$new(0, derive = TRUE)
  stump$fit(input_values(columns, source, NULL), numeric(source$rows))
  grid <- partial_means(stump, rows, columns, points)$grid
  outputs <- inspect(fitted$core, "outputs")
  output <- if (length(own_classes(fitted))) "probability" else "value"
  offset <- if (isTRUE(fitted$facts[["has_offset"]] == 1)) 0
  means <- lapply(seq_len(nrow(grid)), function(point) {
    for (name in columns) rows[[name]] <- rep(
      in_type_of(rows[[name]], grid[[name]][point]), nrow(rows)
    )
    colMeans(query(fitted, output, rows, model$n_jobs, offset = offset))[outputs$position + 1]
  })
  means <- matrix(unlist(means), nrow(grid), byrow = TRUE, dimnames = list(NULL, outputs$output))
  list(grid = grid, names = outputs$name, means = means)
}

# A value of the grid as a cell of `column`.
in_type_of <- function(column, value) {
  if (inherits(column, "difftime")) units(value) <- units(column)
  if (inherits(column, "POSIXct")) {
    value <- .POSIXct(as.double(as.POSIXct(value)), attr(column, "tzone"))
  }
  if (is.logical(column)) value <- as.logical(value)
  if (is.factor(column)) value <- column[match(value, column)]
  if (is.character(column)) as.character(value) else value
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
