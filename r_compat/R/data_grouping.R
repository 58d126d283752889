# The arguments `groups` and `time`, which have a value for each row or name a column of the table.
#
# A *grouping* is a list of the two. Once it is resolved, both are vectors or NULL, and `column` is
# the name of the column that held the groups, if they were given by name. Before that, `written`
# may hold the expression that gave the groups.

is_column_name <- function(given) is.character(given) && length(given) == 1

# The grouping in the `frame` of a user's call, whose expressions may name columns of `data`. The
# methods of an object that was saved before these arguments existed have neither.
grouping_arguments <- function(frame, data = NULL) {
  columns <- if (!is.null(data)) open_table(data, "data")$names
  grouping <- lapply(c(groups = "groups", time = "time"), function(name) {
    if (is.null(frame) || !exists(name, frame, inherits = FALSE)) {
      return(NULL)
    }
    expression <- eval(call("substitute", as.name(name)), frame)
    is_column <- is.name(expression) && term_label(expression) %in% columns
    if (is_column) term_label(expression) else argument_in_data(name, frame, data)
  })
  if (!is.null(grouping$groups)) grouping$written <- eval(quote(substitute(groups)), frame)
  grouping
}

# Looks up names among the columns of X. `table` is what an error message calls X.
resolve_grouping <- function(grouping, X, table = "X") {
  values_of <- function(subject) {
    given <- grouping[[subject]]
    if (is_column_name(given)) given <- named_column(X, as_utf8(given, subject), subject, table)
    if (!is.null(given)) read_vector(given, subject)
  }
  groups <- grouping[["groups"]]
  column <- if (is_column_name(groups)) as_utf8(groups, "groups")
  list(groups = values_of("groups"), time = values_of("time"), column = column)
}

named_column <- function(X, name, subject, table) {
  source <- open_table(X, table)
  found <- which(source$names == name)
  opening <- paste0(subject, " names the column ", quoted(name))
  if (!length(found)) refuse(opening, ", which ", table, " does not have")
  if (length(found) > 1) refuse(opening, ", but ", table, " has ", length(found), " of that name")
  source$column(found)
}

# X without the column of that name, which may be NULL and which X need not have.
drop_column <- function(X, name) {
  if (is.null(name)) {
    return(X)
  }
  source <- open_table(X)
  kept <- which(source$names != name)
  if (!name %in% source$names) {
    X
  } else if (is_record_list(X)) {
    plain_frame(stats::setNames(lapply(kept, source$column), source$names[kept]), source$rows)
  } else if (is.list(X) && !is.matrix(X)) {
    X[[match(name, source$names)]] <- NULL
    X
  } else {
    X[, kept, drop = FALSE]
  }
}

# Converts a resolved grouping for the core, which checks it.
read_grouping <- function(grouping) {
  groups <- grouping[["groups"]]
  time <- grouping[["time"]]
  list(
    groups = if (!is.null(groups)) read_groups(groups),
    times = if (!is.null(time)) read_column(time, "time")
  )
}

# Whole numbers that are too large for a double become text, so that they stay distinct.
read_groups <- function(groups) {
  column <- read_column(groups, "groups")
  if (!inherits(groups, "integer64") || !any(abs(column) >= 2^53, na.rm = TRUE)) {
    return(column)
  }
  loadNamespace("bit64")
  read_column(as.character(groups), "groups")
}
