# The importance of each column.

tree_importance <- function(model, kind, X = NULL, y = NULL, sample_weight = NULL, offset = NULL,
                            repeats = 5, seed = 42, standard_error = FALSE) {
  fitted <- fitted_state(model)
  if (!isTRUE(standard_error) && !isFALSE(standard_error)) {
    refuse("standard_error must be TRUE or FALSE")
  }
  if (standard_error && !identical(kind, "permutation")) {
    refuse('only importance("permutation") has a standard_error')
  }
  found <- if (is.null(X) && is.null(y) && is.null(sample_weight) && is.null(offset)) {
    inspect(fitted$core, "importance", kind = kind)
  } else {
    design <- fitted[["design"]]
    if (!identical(kind, "permutation") || is.null(X) || (is.null(y) && is.null(design))) {
      refuse('importance on given rows is importance("permutation", X, y)')
    }
    if (is.null(y)) {
      # As in the fit, rows without a response are left out.
      y <- design_response(design, open_table(X))
      known <- which(stats::complete.cases(blanks_as_missing(y)))
      if (length(known) < NROW(y)) {
        X <- pick_rows(as.data.frame(X, check.names = FALSE), known)
        sample_weight <- of_rows(sample_weight, "sample_weight", known, NROW(y))
        if (NROW(offset) > 1) offset <- of_rows(offset, "offset", known, NROW(y))
        y <- pick_rows(y, known)
      }
    }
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
  if (standard_error) {
    return(data.frame(found, row.names = fitted$facts$columns))
  }
  stats::setNames(found$importance, fitted$facts$columns)
}

# The `chosen` ones among the values of so many `rows`.
of_rows <- function(values, name, chosen, rows) {
  if (!is.null(values)) check_row_count(values, name, rows)
  pick_rows(values, chosen)
}
