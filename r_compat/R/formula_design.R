# Applying a model's design, which formula_reading.R describes, to a table.
#
# `source` is from open_table(). `home` is the formula's environment during the fit, where variables
# that the table lacks are looked for. Afterwards it is NULL, and the table must have them all.

# The columns that the core is given.
design_frame <- function(design, source, home = NULL) {
  positions <- column_positions(design$labels, source)
  parts <- Map(function(label, j) {
    term <- design$computed[[label]]
    if (!is.null(term)) {
      return(computed_columns(term, source, home))
    }
    if (is.na(j)) refuse("X has no column ", quoted(label), ", which the model was fitted on")
    stats::setNames(list(source$column(j)), label)
  }, design$labels, positions, USE.NAMES = FALSE)
  plain_frame(unlist(parts, recursive = FALSE), source$rows)
}

# Unlike data.frame(), this leaves the names and the columns as they are.
plain_frame <- function(columns, rows) {
  structure(columns, row.names = .set_row_names(rows), class = "data.frame")
}

# A term's columns, as a named list. A table may also hold them already, under those names.
computed_columns <- function(term, source, home) {
  if (is.null(home) && !has_inputs(list(term), source) && all(term$columns %in% source$names)) {
    values <- lapply(column_positions(term$columns, source), source$column)
    return(stats::setNames(values, term$columns))
  }
  columns <- value_columns(term_value(term, source, home), term$label)
  if (!identical(names(columns), term$columns)) {
    refuse(
      "the formula's ", term$label, " gives other columns for these rows than it did in the fit"
    )
  }
  columns
}

has_inputs <- function(terms, source) all(unlist(lapply(terms, `[[`, "inputs")) %in% source$names)

design_response <- function(design, source, home = NULL) {
  values <- lapply(design$response, term_value, source, home)
  if (length(values) == 1) values[[1]] else plain_frame(values, source$rows)
}

# The sum of the offsets, or NULL.
design_offset <- function(design, source, home = NULL) {
  offset_of <- function(term) read_numbers(term_value(term, source, home), "offset")
  Reduce(`+`, lapply(design$offsets, offset_of))
}

# New rows with the columns that the core knows. Without computed terms they are X itself.
design_columns <- function(design, X) {
  if (length(design$computed)) design_frame(design, open_table(X)) else X
}

# The `offset` that was given, or else that of the model's formula.
offset_for <- function(design, X, offset) {
  if (is.null(offset) && length(design$offsets)) design_offset(design, open_table(X)) else offset
}

# The variables that the computed terms read.
design_inputs <- function(design) {
  as.character(unique(unlist(lapply(design$computed, `[[`, "inputs"))))
}
