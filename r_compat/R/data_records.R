# One record, or a list of them, as the columns of a table. JSON parsers give rows in this form.

is_named_list <- function(X) {
  is.list(X) && !is.object(X) && length(names(X)) > 0
}

is_record_list <- function(X) {
  is_record <- function(item) is_named_list(item) || identical(item, list())
  is.list(X) && !is.object(X) && is.null(names(X)) && length(X) > 0 && all(vapply(X, is_record, NA))
}

# Opens a named list of columns, or one record. NULL, which is JSON's null, is a missing value. The
# shortest element gives the number of rows, since a record's unused fields may hold several values.
open_named_list <- function(X) {
  sizes <- vapply(Filter(Negate(is.null), X), NROW, 0)
  rows <- if (length(sizes) && !any(sizes == 1)) min(sizes) else 1
  column <- function(j) if (is.null(X[[j]])) rep(NA, rows) else X[[j]]
  list(rows = rows, width = length(X), names = names(X), column = column)
}

# Opens a list of records, with a column for each name that some record has.
open_records <- function(records) {
  names <- unique(unlist(lapply(records, names)))
  column <- function(j) {
    join_cells(lapply(records, `[[`, names[[j]]), paste("column", quoted(names[[j]])))
  }
  list(rows = length(records), width = length(names), names = names, column = column)
}

# A list of single values as one vector. Values of different types all become text.
join_cells <- function(cells, subject) {
  cells <- lapply(cells, base_cell)
  if (any(lengths(cells) > 1) || any(vapply(cells, is.list, NA) & lengths(cells) > 0)) {
    refuse(subject, " has several values in one record; it must have one number, date or text")
  }
  is_filled <- vapply(cells, function(cell) length(cell) == 1 && !is.na(cell), NA)
  cells <- unname(cells[is_filled])
  types <- vapply(cells, function(cell) if (is.object(cell)) class(cell)[[1]] else mode(cell), "")
  # c() would also drop zones that differ.
  zones <- lapply(cells, function(cell) attr(cell, "tzone")[1])
  if (length(unique(types)) > 1 || length(unique(zones)) > 1) cells <- lapply(cells, cell_text)
  values <- if (length(cells)) unname(do.call(c, cells)) else NA
  values[match(seq_along(is_filled), which(is_filled))]
}

# A time or a duration in the one class that c() can join with others of its kind.
base_cell <- function(cell) {
  if (is_duration(cell)) {
    return(as.difftime(duration_seconds(cell), units = "secs"))
  }
  if (inherits(cell, "POSIXlt")) as.POSIXct(cell) else cell
}

# A value as text that the core reads back as that value.
cell_text <- function(cell) {
  if (is.double(cell) && !is.object(cell)) {
    return(.Call(core_spell_labels, "number among text", list(values = cell)))
  }
  if (inherits(cell, "POSIXct") && as.double(cell) %in% zoned_midnights(cell)$midnights) {
    return(format(cell, "%Y-%m-%d %H:%M:%S%z"))
  }
  if (!is_duration(cell)) {
    return(label_text(cell))
  }
  seconds <- duration_seconds(cell)
  paste0(if (seconds < 0) "-", "PT", label_text(abs(seconds)), "S")
}
