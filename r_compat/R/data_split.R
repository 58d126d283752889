# Splitting rows into a training part and a test part.

take_rows <- function(values, rows) {
  if (length(dim(values)) == 2) values[rows, , drop = FALSE] else values[rows]
}

train_test_split <- function(X, y, test_size = 0.2, seed = NULL) {
  if (is_named_list(X)) X <- list2DF(X)
  rows <- open_table(X)$rows
  check_row_count(y, "y", rows)
  arguments <- list(test_size = test_size, seed = if (is.null(seed)) 0 else seed)
  split <- .Call(core_row_split, rows, as_record(arguments))
  order <- if (is.null(seed)) sample.int(rows) else split$order
  train <- order[seq_len(split$training)]
  test <- order[-seq_len(split$training)]
  list(
    X_train = take_rows(X, train), X_test = take_rows(X, test),
    y_train = take_rows(y, train), y_test = take_rows(y, test)
  )
}
