# The columns that raise each row's score most, as a long table.

# Lays out the core's lists of reasons, which its explain/reasons.hpp describes.
reasons_frame <- function(model, X, top, background) {
  fitted <- fitted_state(model)
  flat <- query_against(model, "reasons", X, background, top = top)
  count <- max(1, length(fitted$facts[["targets"]]), length(fitted$facts$quantiles))
  lists <- matrix(t(flat), nrow = ncol(flat) / count)
  places <- 2 * seq_len(nrow(lists) %/% 2)
  found <- which(lists[places, , drop = FALSE] >= 0, arr.ind = TRUE, useNames = FALSE)
  rank <- found[, 1]
  own_list <- found[, 2]
  rows <- as.integer((own_list - 1) %/% count + 1)
  columns <- lists[cbind(2 * rank, own_list)] + 1
  outputs <- if (count > 1) explained_outputs(fitted) else fitted$classes
  list2DF(c(
    list(row = rows),
    if (length(outputs)) list(output = outputs[lists[1, own_list] + 1]),
    list(
      rank = rank, column = fitted$facts$columns[columns],
      value = given_cells(model_columns(fitted, X), rows, columns),
      contribution = lists[cbind(2 * rank + 1, own_list)]
    )
  ))
}

# Some cells of a table. They are text unless all of its columns are plain numbers.
given_cells <- function(table, rows, columns) {
  if (is_sparse(table)) {
    return(as.double(table[cbind(rows, columns)]))
  }
  is_plain <- vapply(table, function(column) is.numeric(column) && !is.object(column), TRUE)
  cells <- if (all(is_plain)) numeric(length(rows)) else character(length(rows))
  for (lines in split(seq_along(rows), columns)) {
    j <- columns[[lines[[1]]]]
    own <- table[[j]][rows[lines]]
    cells[lines] <- if (all(is_plain)) own else reason_cell_text(own, is_plain[[j]])
  }
  cells
}

# as.character() would write 100000 as 1e+05, and drop the unit of a duration.
reason_cell_text <- function(cells, is_number) {
  text <- if (is_number) {
    sprintf("%.15g", as.double(cells))
  } else if (inherits(cells, "difftime")) {
    paste(as.double(cells), units(cells))
  } else {
    as.character(cells)
  }
  replace(text, is.na(cells), NA)
}
