# A formula and its data, as the X, y and offset of a fit.
#
# A model keeps the formula as its *design*, which makes the same columns from new rows:
#
#   labels       the terms of the right side, with `.` written out
#   computed     by label, the terms that are not a plain column. See formula_terms.R
#   response     the left side, as a list of one term for each column of y
#   offsets      the terms inside offset()
#   cluster      a list of the call to cluster(), if there is one

# What the arguments of `fit` stand for: `X`, `y`, the `grouping`, and with a formula its `offset`
# and `design`. `earlier` is the state that a warm start adds to. `frame` is that of the user's
# call, from which `groups` and `time` are taken.
fit_arguments <- function(X, y, data, earlier = NULL, frame = NULL) {
  if (!inherits(X, "formula")) {
    if (!is.null(data)) refuse("data goes with a formula, as in fit(y ~ ., data)")
    design <- earlier[["design"]]
    grouping <- resolve_grouping(grouping_arguments(frame), X)
    X <- drop_column(design_columns(design, X), grouping$column)
    return(list(X = X, y = y, offset = NULL, design = design, grouping = grouping))
  }
  if (is.null(y) == is.null(data)) {
    refuse("a formula needs one table, as in fit(y ~ ., data, sample_weight = weights)")
  }
  if (is.null(data)) data <- y
  read_formula(X, data, earlier[["design"]], grouping_arguments(frame, data))
}

# Without `data`, the variables are those of the formula's environment. A term that the `earlier`
# design has is computed as it was there. data_grouping.R describes the `grouping`.
read_formula <- function(formula, data, earlier = NULL, grouping = list()) {
  if (!inherits(formula, "formula") || length(formula) != 3) {
    refuse("the formula needs y on its left, as in y ~ .")
  }
  home <- if (is.null(environment(formula))) globalenv() else environment(formula)
  left <- response_parts(formula[[2]])
  if (is.null(data)) data <- first_variable(left[[1]], home)
  source <- open_table(data, "data")
  learn <- function(expression) learn_term(expression, source, home)

  response <- lapply(left, learn)
  others <- setdiff(source$names, columns_read(formula[[2]], home))
  right <- read_side(formula[[3]], others, home)
  refuse_survival_specials(right$calls[intersect(names(right$calls), right$labels)], home)
  if (length(twice <- intersect(vapply(left, term_label, ""), right$labels))) {
    refuse("column ", quoted(twice[[1]]), " is on both sides of the formula")
  }
  # A misspelt name after a minus would leave its column in the model.
  for (term in right$calls[setdiff(right$removed, source$names)]) {
    learnt <- learn(term)
    if (is_call_to(term, c("$", "[["), 2)) term_value(learnt, source, home)
  }
  clusters <- right$calls[intersect(names(Filter(is_cluster_call, right$calls)), right$labels)]
  grouping <- with_cluster(grouping, clusters, source, home)
  written <- grouping[["written"]]
  grouping <- resolve_grouping(grouping, data, "data")
  # A column that labels the groups leaves `.`, but stays if the formula itself names it.
  ids <- setdiff(group_label_columns(written, grouping$groups, source, home), names(right$calls))
  right$labels <- setdiff(right$labels, c(names(clusters), grouping$column, ids))
  if (!length(right$labels)) refuse("the formula leaves no columns on its right")

  positions <- column_positions(right$labels, source)
  is_plain <- vapply(positions, function(j) !is.na(j) && NCOL(source$column(j)) == 1, NA)
  computed <- lapply(stats::setNames(nm = right$labels[!is_plain]), function(label) {
    known <- earlier$computed[[label]]
    expression <- if (is.null(right$calls[[label]])) as.name(label) else right$calls[[label]]
    if (is.null(known)) check_rowwise(learn(expression), source, home) else known
  })
  offsets <- lapply(right$offsets, function(call) check_rowwise(learn(call), source, home))
  design <- list(
    labels = right$labels, computed = computed, response = response, offsets = offsets,
    left = formula[[2]], cluster = unname(clusters)
  )
  list(
    X = design_frame(design, source, home), y = design_response(design, source, home),
    offset = design_offset(design, source, home), design = design, grouping = grouping,
    inputs = input_values(design_inputs(design), source, home)
  )
}

# Here cbind() lists the columns of y, and so keeps the type of each.
response_parts <- function(left) {
  if (!is.call(left) || !identical(left[[1]], quote(cbind))) {
    return(stats::setNames(list(left), term_label(left)))
  }
  parts <- as.list(left)[-1]
  labels <- vapply(parts, term_label, "", USE.NAMES = FALSE)
  if (!is.null(names(parts))) labels <- ifelse(nzchar(names(parts)), names(parts), labels)
  stats::setNames(parts, labels)
}

# A table without columns, which has as many rows as the value of `expression`.
first_variable <- function(expression, home) {
  list2DF(nrow = NROW(evaluate(expression, list(), home, term_label(expression))))
}

is_call_to <- function(term, operators, arguments) {
  is.call(term) && length(term) == arguments + 1 && is.name(term[[1]]) &&
    as.character(term[[1]]) %in% operators
}

# The `labels` of a right side, the `calls` that they stand for, the labels that were `removed`, and
# its `offsets`. `.` is the labels in `others`. Trees find interactions by themselves, so a * b and
# a:b give a and b. terms() would take memory in the square of the number of columns.
read_side <- function(side, others, home) {
  calls <- new.env()
  offsets <- list()
  removed <- character()
  # R nests a + b + c to the left. A loop walks that side, so that the stack does not overflow.
  labels_of <- function(side) {
    steps <- list()
    while (is_call_to(side, c("+", "-", "*", ":", "/", "%in%"), 2)) {
      steps[[length(steps) + 1]] <- list(adds = !is_call_to(side, "-", 2), term = side[[3]])
      side <- side[[2]]
    }
    labels <- first_labels(side)
    for (step in rev(steps)) {
      if (step$adds) {
        labels <- c(labels, labels_of(step$term))
      } else if (!is_call_to(step$term, c(":", "%in%"), 2)) {
        if (is_offset_call(step$term)) refuse("a formula cannot subtract an offset()")
        removed <<- c(removed, gone <- labels_of(step$term))
        # Subtracting train$b also removes the column b.
        terms <- Filter(is.call, mget(as.character(gone), calls, ifnotfound = NA))
        picks <- lapply(terms, own_picks, home)
        labels <- setdiff(labels, c(gone, unlist(picks)))
      }
    }
    unique(labels)
  }
  first_labels <- function(term) {
    if (is_call_to(term, c("(", "+"), 1) || is_call_to(term, "^", 2)) {
      labels_of(term[[2]])
    } else if (identical(term, quote(.))) {
      others
    } else if (is_offset_call(term)) {
      offsets <<- unique(c(offsets, term[[2]]))
      NULL
    } else if (!is.numeric(term) && !is_call_to(term, "-", 1)) {
      label <- term_label(term)
      calls[[label]] <- term
      label
    }
  }
  labels <- labels_of(side)
  list(
    labels = labels, calls = as.list(calls, all.names = TRUE), removed = removed, offsets = offsets
  )
}

# The position of each name among a table's columns, or NA.
column_positions <- function(names, source) {
  if (length(twice <- intersect(names, source$names[duplicated(source$names)]))) {
    refuse("data has more than one column named ", quoted(twice[[1]]))
  }
  match(names, source$names)
}

# The formula that a design stands for.
design_formula <- function(design, home) {
  written <- function(label) {
    term <- design$computed[[label]]
    if (is.null(term)) as.name(label) else term$written
  }
  offsets <- lapply(design$offsets, function(term) call("offset", term$written))
  terms <- c(lapply(design$labels, written), offsets, design[["cluster"]])
  right <- Reduce(function(a, b) call("+", a, b), terms)
  stats::as.formula(call("~", design$left, right), home)
}
