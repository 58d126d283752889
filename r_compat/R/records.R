# One record, or a list of them, as the columns of a table. JSON parsers give rows in this form.

is_named_list <- function(X) {
  is.list(X) && !is.object(X) && length(names(X)) > 0
}

is_record_list <- function(X) {
  is.list(X) && !is.object(X) && is.null(names(X)) && length(X) > 0 &&
    all(vapply(X, is_named_list, NA))
}

# A named list of columns. NULL, which is JSON's null, is a missing value.
fill_nulls <- function(columns) {
  nulls <- vapply(columns, is.null, NA)
  if (any(nulls)) columns[nulls] <- list(rep(NA, max(1, lengths(columns))))
  columns
}

# A list with a column for each name that some record has.
record_columns <- function(records) {
  names <- unique(unlist(lapply(records, names)))
  columns <- lapply(names, function(name) {
    join_cells(lapply(records, `[[`, name), paste("column", quoted(name)))
  })
  stats::setNames(columns, names)
}

# A list of single values as one vector. Values of different types all become text.
join_cells <- function(cells, subject) {
  cells <- lapply(cells, function(cell) if (inherits(cell, "POSIXlt")) as.POSIXct(cell) else cell)
  if (any(lengths(cells) > 1) || any(vapply(cells, is.list, NA) & lengths(cells) > 0)) {
    refuse(subject, " has several values in one record; it must have one number, date or text")
  }
  is_filled <- vapply(cells, function(cell) length(cell) == 1 && !is.na(cell), NA)
  cells <- cells[is_filled]
  types <- vapply(cells, function(cell) if (is.numeric(cell)) "numeric" else class(cell)[[1]], "")
  if (length(unique(types)) > 1) cells <- lapply(cells, label_text)
  values <- if (length(cells)) unname(do.call(c, unname(cells))) else NA
  values[match(seq_along(is_filled), which(is_filled))]
}
