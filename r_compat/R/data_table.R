# X, in any supported form, as a table that the core can read without copying it.

is_number_matrix <- function(X) {
  is.matrix(X) && (is.numeric(X) || is.logical(X)) && !inherits(X, "integer64")
}

is_sparse <- function(X) isS4(X) && methods::is(X, "sparseMatrix")

# The wanted columns of any sparse matrix from the Matrix package, as the slots of a dgCMatrix.
read_sparse <- function(X, positions) {
  if (!identical(as.integer(positions), seq_len(ncol(X)))) X <- X[, positions, drop = FALSE]
  X <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), X)
  list(starts = X@p, indices = X@i, values = X@x)
}

# Finds the shape and the names of X, and converts nothing. `column(j)` gives a column as it is.
open_table <- function(X, subject = "X") {
  if (is.data.frame(X)) {
    source <- list(rows = .row_names_info(X, 2L), width = length(X), names = names(X))
    source$column <- function(j) .subset2(X, j)
  } else if (is_named_list(X)) {
    source <- open_named_list(X)
  } else if (is_record_list(X)) {
    source <- open_records(X)
  } else if (is.matrix(X) || is_sparse(X)) {
    source <- list(rows = nrow(X), width = ncol(X), names = colnames(X))
    source$column <- function(j) X[, j]
  } else if (is_vector(X)) {
    source <- list(rows = length(X), width = 1L, names = NULL, column = function(j) X)
  } else {
    refuse(
      subject, " must be a data frame, a matrix or a vector, but is of class ",
      quoted(class(X)[[1]]), "; convert it with as.data.frame() or as.matrix()"
    )
  }
  source$names <- column_names(source$names, subject)
  source
}

is_vector <- function(values) {
  (is.atomic(values) && !is.null(values) && length(dim(values)) < 2) || inherits(values, "POSIXlt")
}

# The names in UTF-8, or none for a table without names. If only some are blank, those become x1,
# x2, ... after their positions.
column_names <- function(names, subject) {
  names <- as_utf8(as.character(names), paste("a column name of", subject))
  blank <- which(!nzchar(names))
  names[blank] <- paste0("x", blank)
  names
}

# Converts the columns of X that `locate` picks, or all of them. Given a table's names and width,
# `locate` returns positions. A numeric matrix stays a matrix, with the positions as its `columns`.
# New rows come with the model's `reader`, from data_as_fitted.R.
read_table <- function(X, locate = NULL, takes_sparse = FALSE, reader = NULL) {
  if (is_sparse(X) && !takes_sparse) {
    refuse("X is sparse, but this call needs a dense table; pass as.matrix(X)")
  }
  source <- open_table(X)
  named <- length(source$names) > 0
  positions <- if (is.null(locate)) seq_len(source$width) else locate(source$names, source$width)
  if (is_named_list(X)) {
    # In a list, only the wanted elements say how many rows there are.
    first <- Find(Negate(is.null), X[positions])
    if (!is.null(first)) source$rows <- NROW(first)
  }
  table <- list(rows = source$rows, names = if (named) source$names[positions])
  if (is_sparse(X)) {
    return(c(table, list(sparse = read_sparse(X, positions))))
  }
  if (is_number_matrix(X) && !isTRUE(reader$has_labelled)) {
    return(c(table, list(matrix = X, columns = positions)))
  }
  subject <- function(j) paste("column", quoted(if (named) source$names[[j]] else paste0("x", j)))
  table$columns <- lapply(seq_along(positions), function(k) {
    j <- positions[[k]]
    values <- source$column(j)
    if (!is.null(reader)) values <- reader$read(values, k)
    plain <- is.numeric(values) && is.null(attributes(values))
    column <- if (plain) values else read_column(values, subject(j))
    if (length(values) != source$rows) refuse(subject(j), " does not have one value for each row")
    column
  })
  if (is.null(reader)) {
    table$labelled <- labelled_attributes(table$columns, function(k) source$column(positions[[k]]))
  }
  table
}

# How the fit read each column, from the "columns." and "levels." arrays of a model file.
schema_frame <- function(arrays) {
  counts <- arrays[["columns.levels"]]
  owners <- factor(rep(seq_along(counts), counts), seq_along(counts))
  levels <- unname(split(as.character(arrays[["levels.label"]]), owners))
  omitted <- integer(length(counts))
  omitted[arrays[["abridged.column"]] + 1] <- as.integer(arrays[["abridged.omitted"]])
  format <- character(length(counts))
  format[arrays[["formats.column"]] + 1] <- as.character(arrays[["formats.name"]])
  list2DF(list(
    column = arrays[["columns.name"]], kind = arrays[["columns.kind"]], levels = levels,
    omitted = omitted, format = format
  ))
}

# Refuses `values` unless there is one for each of the `rows` of the `table`.
check_row_count <- function(values, name, rows, table = "X") {
  if (NROW(values) != rows) {
    refuse(table, " has ", rows, " rows, but ", name, " has ", NROW(values), " values")
  }
}
