# Which rows of the data a formula's fit gets: `subset`, `na.action` and missing responses.

# Leaves only the rows of the `subset` that the na.action keeps, and notes those it `omitted`.
chosen_rows <- function(given, subset, action, row_names) {
  rows <- nrow(given$X)
  if (!is.null(given$weights)) check_row_count(given$weights, "weights", rows, "data")
  y <- if (is.data.frame(given$y)) as.list(given$y) else list(given$y)
  names(y) <- if (is.data.frame(given$y)) names(y) else names(given$design$response)
  extras <- list("(weights)" = given$weights, "(offset)" = given$offset)
  frame <- plain_frame(c(y, given$X, Filter(Negate(is.null), extras)), rows)
  frame[["(row)"]] <- seq_len(rows)
  if (!is.null(subset)) frame <- frame[subset_rows(subset, rows, row_names), , drop = FALSE]
  frame[seq_along(y)] <- lapply(frame[seq_along(y)], blanks_as_missing)
  check_grouping(given$grouping, rows, omit_missing(frame, seq_along(y))[["(row)"]])
  frame <- if (is.null(action)) omit_missing(frame, seq_along(y)) else match.fun(action)(frame)
  # The variables of computed terms join only now, since their gaps are not na.action's concern.
  inputs <- given$inputs[setdiff(names(given$inputs), names(frame))]
  frame[names(inputs)] <- lapply(inputs, pick_rows, frame[["(row)"]])
  positions <- frame[["(row)"]]
  frame[["(row)"]] <- NULL
  list(
    positions = positions, all_rows = rows,
    X = frame[length(y) + seq_along(given$X)],
    y = if (length(y) > 1) frame[seq_along(y)] else frame[[1]],
    weights = frame[["(weights)"]], offset = frame[["(offset)"]], design = given$design,
    grouping = c(
      lapply(given$grouping[c("groups", "time")], pick_rows, positions), given$grouping["column"]
    ),
    omitted = attr(frame, "na.action"), frame = frame
  )
}

# Refuses a missing group or time at the `positions` of the data, before na.action can drop its row.
check_grouping <- function(grouping, rows, positions) {
  for (name in c("groups", "time")) {
    values <- grouping[[name]]
    if (is.null(values)) next
    check_row_count(values, name, rows, "data")
    gaps <- positions[is.na(blanks_as_missing(values[positions]))]
    if (length(gaps)) {
      refuse(name, " must be given for every row, but row ", gaps[[1]], " of data has none")
    }
  }
}

subset_rows <- function(subset, rows, row_names) {
  if (is.logical(subset)) {
    if (!length(subset) %in% c(1, rows)) refuse("subset must have one TRUE or FALSE for each row")
    return(which(rep_len(subset, rows)))
  }
  chosen <- if (is.numeric(subset)) seq_len(rows)[subset] else match(subset, row_names)
  if (anyNA(chosen)) refuse("subset has a row that data lacks")
  chosen
}

# As na.omit(), for gaps in the given columns alone.
omit_missing <- function(frame, columns) {
  omitted <- which(!stats::complete.cases(frame[columns]))
  if (!length(omitted)) {
    return(frame)
  }
  structure(frame[-omitted, , drop = FALSE], na.action = structure(omitted, class = "omit"))
}

# An empty cell of a file is a missing class, though read.csv() leaves it as text.
blanks_as_missing <- function(y) {
  if (is.factor(y)) is.na(y) <- which(y == "")
  if (is.character(y)) is.na(y) <- which(.Call(core_is_blank, as_utf8(y, "y")))
  y
}
