# `fit(y ~ ., data)`. A formula only picks columns, so the model needs nothing from R to predict.

# The X and y that the arguments of `fit` stand for.
fit_arguments <- function(X, y, data) {
  if (!inherits(X, "formula")) {
    if (!is.null(data)) refuse("data goes with a formula, as in fit(y ~ ., data)")
    return(list(X = X, y = y))
  }
  if (is.null(y) == is.null(data)) {
    refuse("a formula needs one table, as in fit(y ~ ., data, sample_weight = weights)")
  }
  read_formula(X, if (is.null(data)) y else data)
}

read_formula <- function(formula, data) {
  if (length(formula) != 3) refuse("the formula needs y on its left, as in y ~ .")
  source <- open_table(data, "data")
  left <- formula[[2]]
  is_joint <- is.call(left) && deparse1(left[[1]]) %in% c("Surv", "survival::Surv", "cbind")
  terms <- if (is_joint) lapply(all.vars(left), as.name) else list(left)
  response <- vapply(terms, term_position, 0L, source$names)
  others <- setdiff(seq_len(source$width), response)
  positions <- chosen_positions(formula[[3]], source$names, others)
  if (length(twice <- intersect(response, positions))) {
    refuse("column ", quoted(source$names[[twice[[1]]]]), " is on both sides of the formula")
  }
  X <- structure(
    lapply(positions, source$column),
    names = source$names[positions], row.names = .set_row_names(source$rows), class = "data.frame"
  )
  columns <- stats::setNames(lapply(response, source$column), source$names[response])
  list(X = X, y = if (is_joint) joint_response(formula, columns) else columns[[1]])
}

# The value of Surv() or cbind() on the left. Here cbind() keeps the type of each column.
joint_response <- function(formula, columns) {
  left <- formula[[2]]
  if (!identical(left[[1]], quote(cbind))) {
    return(eval(left, columns, environment(formula)))
  }
  parts <- as.list(left)[-1]
  labels <- vapply(parts, function(p) if (is.name(p)) as.character(p) else deparse1(p), "")
  if (!is.null(names(parts))) labels <- ifelse(nzchar(names(parts)), names(parts), labels)
  list2DF(stats::setNames(lapply(parts, eval, columns, environment(formula)), labels))
}

is_call_to <- function(term, operators, arguments) {
  is.call(term) && length(term) == arguments + 1 && is.name(term[[1]]) &&
    as.character(term[[1]]) %in% operators
}

# The columns that the right side picks, where `.` is `others`. R nests a + b + c to the left, and
# a loop walks that side, so thousands of terms do not overflow the stack.
chosen_positions <- function(side, names, others) {
  steps <- list()
  while (is_call_to(side, c("+", "-"), 2)) {
    steps[[length(steps) + 1]] <- list(adds = identical(side[[1]], quote(`+`)), term = side[[3]])
    side <- side[[2]]
  }
  positions <- if (is_call_to(side, "(", 1)) {
    chosen_positions(side[[2]], names, others)
  } else if (identical(side, quote(.))) {
    others
  } else {
    term_position(side, names)
  }
  for (step in rev(steps)) {
    combine <- if (step$adds) union else setdiff
    positions <- combine(positions, chosen_positions(step$term, names, others))
  }
  positions
}

term_position <- function(term, names) {
  if (is_call_to(term, "offset", 1)) {
    refuse("the formula has ", deparse1(term), "; give its values as the argument offset instead")
  }
  if (!is.name(term)) {
    refuse(
      "a formula takes bare column names joined by + and -, but has ", deparse1(term),
      "; compute such a column in data first. Trees find interactions by themselves"
    )
  }
  name <- as_utf8(as.character(term), "the formula")
  position <- which(names == name)
  if (!length(position)) refuse("data has no column ", quoted(name), ", which the formula names")
  if (length(position) > 1) refuse("data has more than one column named ", quoted(name))
  position
}
