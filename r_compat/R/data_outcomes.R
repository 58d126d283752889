# Every kind of y that tree models take: one column, several, or survival times.

# As read_target(), for any kind of y.
read_outcome <- function(y, as_classes) {
  if (inherits(y, "Surv")) {
    survival <- read_survival(y)
    unit <- attr(y, "inputAttributes")[["time"]][["units"]]
    if (!is.character(unit) || length(unit) != 1 || !nzchar(unit)) unit <- NULL
    return(c(read_target(survival$times, FALSE), list(events = survival$events, time_unit = unit)))
  }
  if (!has_several_columns(y)) {
    return(read_target(y, as_classes))
  }
  columns <- target_columns(y)
  targets <- lapply(unname(columns), read_target, as_classes)
  c(targets[[1]], list(other_targets = targets[-1], target_names = names(columns)))
}

has_several_columns <- function(y) (is.data.frame(y) || is.matrix(y)) && ncol(y) > 1

# The columns of y as a list, which has names if they do.
target_columns <- function(y) {
  source <- open_table(y, "y")
  names <- if (length(source$names)) source$names
  stats::setNames(lapply(seq_len(source$width), source$column), names)
}

read_survival <- function(y) {
  if (!inherits(y, "Surv")) refuse("y must be survival::Surv(time, event), as it was in the fit")
  type <- attr(y, "type")
  if (!identical(type, "right")) {
    kinds <- c(
      left = "left-censored times", interval = "interval-censored times",
      counting = "start and stop times (a counting process)",
      mright = "several kinds of event (competing risks)", mcounting = "multi-state times"
    )
    refuse(
      "y has ", if (isTRUE(type %in% names(kinds))) kinds[[type]] else "an unknown kind of times",
      ", but only right-censored times of one kind of event are supported"
    )
  }
  cells <- unclass(y)
  list(times = unname(cells[, 1]), events = unname(cells[, 2]))
}

# The classes of a fit in y's own types: a vector, or for several columns a list of one for each.
fitted_labels <- function(training, facts, example_rows) {
  counts <- facts$target_classes
  if (!length(counts)) {
    return(own_labels(training$labels, example_rows))
  }
  targets <- c(list(training), training$other_targets)
  rows <- split(example_rows, factor(rep(seq_along(counts), counts), seq_along(counts)))
  if (any(counts > 0)) Map(function(target, own) own_labels(target$labels, own), targets, rows)
}

# Predictions of several columns: a matrix of numbers, or a data frame of classes.
shape_like_y <- function(values, fitted) {
  names <- fitted$facts$targets
  if (!length(fitted$target_classes)) {
    if (fitted$facts$targets_named == 1) colnames(values) <- names
    return(values)
  }
  pick <- function(classes, j) classes[values[, j] + 1]
  list2DF(stats::setNames(Map(pick, fitted$target_classes, seq_along(names)), names))
}

# The shares of several columns' classes, which lie side by side, as a list of a matrix for each.
probabilities_by_target <- function(shares, fitted) {
  counts <- fitted$facts$target_classes
  owners <- rep(seq_along(counts), counts)
  part <- function(classes, j) name_probabilities(shares[, owners == j, drop = FALSE], classes)
  stats::setNames(Map(part, fitted$target_classes, seq_along(counts)), fitted$facts$targets)
}

# The name of each raw output of a model of several columns, such as "colour=red" for a class.
target_output_names <- function(fitted) {
  if (!length(fitted$target_classes)) {
    return(fitted$facts$targets)
  }
  name <- function(target, classes) paste0(target, "=", label_text(classes))
  unlist(Map(name, fitted$facts$targets, fitted$target_classes), use.names = FALSE)
}
