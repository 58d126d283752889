# The columns that an expression reads, whether it writes them as y, train$y or train[, "y"].

# The names that an expression picks out of tables with `$`, `[[` or `[`. The tables and the indices
# are looked for in `home`.
picked_columns <- function(expression, home) {
  if (!is.call(expression)) {
    return(NULL)
  }
  own <- own_picks(expression, home)
  if (length(own)) own else unlist(lapply(as.list(expression)[-1], picked_columns, home))
}

# As picked_columns(), for the outermost call alone.
own_picks <- function(call, home) {
  if (is_call_to(call, "$", 2)) {
    # `$` also takes the start of a name.
    name <- as.character(call[[3]])
    names <- tryCatch(names(eval(call[[2]], home)), error = function(error) NULL)
    found <- pmatch(name, names)
    return(as_utf8(if (is.na(found)) name else names[[found]], "the formula"))
  }
  call <- call[!seq_along(call) %in% which(names(call) %in% c("drop", "exact", "with"))]
  if (!is_call_to(call, c("[", "[["), 2) && !is_call_to(call, c("[", "[["), 3)) {
    return(NULL)
  }
  # Only a table has columns, and an empty index such as that of train[rows, ] picks none.
  lookup <- function() {
    table <- eval(call[[2]], home)
    names <- if (is.list(table)) names(table) else if (length(call) == 4) colnames(table)
    index <- eval(call[[length(call)]], home)
    if (is.character(index)) intersect(index, names) else names[index]
  }
  as_utf8(as.character(tryCatch(lookup(), error = function(error) NULL)), "the formula")
}

columns_read <- function(expression, home) {
  c(free_names(expression)$variables, picked_columns(expression, home))
}

# The columns that the expression of the `groups` reads, and that only label those groups. So
# factor(id) gives id, whereas cut(latitude, breaks) gives nothing, since latitude says more.
group_label_columns <- function(expression, groups, source, home) {
  first_rows <- function(values) match(values, values)
  labels_groups <- function(name) {
    values <- source$column(column_positions(name, source))
    is_vector(values) && identical(first_rows(values), first_rows(groups))
  }
  Filter(labels_groups, intersect(columns_read(expression, home), source$names))
}
