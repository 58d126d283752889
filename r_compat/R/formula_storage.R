# The computed terms of a formula in a model file, where Python and the exports can compute them
# too. The core's terms.hpp lists the steps that a stored term may have.

rising_functions <- c("log", "log2", "log10", "log1p", "sqrt", "exp")

# By column, the `source` and `steps` of each computed term, or NULL if the file cannot hold it.
stored_terms <- function(fitted) {
  computed <- fitted[["design"]]$computed
  if (!length(computed)) {
    return(list())
  }
  kinds <- stats::setNames(inspect(fitted$core, "schema")[["columns.kind"]], fitted$facts$columns)
  sources <- c(fitted$facts$columns, unlist(lapply(computed, `[[`, "inputs")))
  stored <- function(term) {
    # An object from a release that stored no terms keeps the file that it had.
    is_simple <- length(term$inputs) == 1 && length(term$columns) == 1 &&
      !length(term[["optional"]])
    if (!isTRUE(fitted$design[["is_stored"]]) || !is_simple || term$columns == term$inputs) {
      return(NULL)
    }
    kind <- kinds[[term$columns]]
    steps <- if (is_plain_factor(term)) {
      # An export reads each column as either labels or numbers.
      if (kind == "category" && sum(sources == term$inputs) == 1) character()
    } else if (kind == "number") {
      term_steps(term$call, term)
    }
    if (!is.null(steps) && !any(steps[-length(steps)] %in% rising_functions)) {
      list(source = term$inputs, steps = steps)
    }
  }
  by_term <- lapply(unname(computed), function(term) {
    stats::setNames(rep(list(stored(term)), length(term$columns)), term$columns)
  })
  unlist(by_term, recursive = FALSE)
}

# The name of the function that is called, or "" if the user has given it another meaning.
base_function <- function(call, term) {
  name <- if (is.call(call) && is.name(call[[1]])) as.character(call[[1]]) else ""
  if (nzchar(name) && exists(name, term$scope, inherits = FALSE)) "" else name
}

is_plain_factor <- function(term) {
  base_function(term$call, term) %in% c("factor", "as.factor") && length(term$call) == 2 &&
    is.name(term$call[[2]])
}

# The value of a part of a term if it is one finite number, and else NULL.
term_constant <- function(part, term) {
  if (is.name(part) && !term_label(part) %in% term$inputs) {
    part <- get0(term_label(part), term$scope)
  }
  if (is.numeric(part) && !is.object(part) && length(part) == 1 && is.finite(part)) part
}

arithmetic_step <- function(symbol, number) {
  if (!is.null(number) && !(symbol == "/" && number == 0)) sprintf("%s %.17g", symbol, number)
}

# The steps that compute a part of a term from the term's one input, or NULL if none can.
term_steps <- function(part, term) {
  if (is.name(part)) {
    return(if (term_label(part) == term$inputs) character())
  }
  name <- base_function(part, term)
  arguments <- if (nzchar(name)) as.list(part)[-1]
  then <- function(inner, ...) {
    steps <- c(list(term_steps(inner, term)), list(...))
    if (!any(vapply(steps, is.null, NA))) as.character(unlist(steps))
  }
  step <- function(symbol, part) arithmetic_step(symbol, term_constant(part, term))
  if (length(arguments) == 1) {
    own <- switch(name,
      `(` = ,
      I = character(),
      `-` = "* -1",
      if (name %in% c("abs", rising_functions)) name
    )
    then(arguments[[1]], own)
  } else if (name == "scale" && identical(names(arguments)[-1], c("center", "scale"))) {
    then(arguments[[1]], step("-", arguments$center), step("/", arguments$scale))
  } else if (length(arguments) == 2 && name == "^") {
    then(arguments[[1]], if (isTRUE(term_constant(arguments[[2]], term) == 2)) "square")
  } else if (length(arguments) == 2 && name %in% c("+", "-", "*", "/")) {
    if (is.null(term_constant(arguments[[1]], term))) {
      then(arguments[[1]], step(name, arguments[[2]]))
    } else if (name == "-") {
      then(arguments[[2]], "* -1", step("+", arguments[[1]]))
    } else if (name != "/") {
      then(arguments[[2]], step(name, arguments[[1]]))
    }
  }
}

# The model's file, with the terms that it can hold.
bytes_with_terms <- function(fitted) {
  terms <- Filter(Negate(is.null), stored_terms(fitted))
  if (!length(terms)) {
    return(c(fitted$core$bytes))
  }
  steps <- lapply(unname(terms), `[[`, "steps")
  arrays <- list(
    terms.column = match(names(terms), fitted$facts$columns) - 1,
    terms.source = vapply(terms, `[[`, "", "source", USE.NAMES = FALSE),
    terms.steps = as.double(lengths(steps)), terms.step = as.character(unlist(steps))
  )
  .Call(core_with_terms, c(fitted$core$bytes), as_record(arrays))
}

# Warns of the terms that a file or an export of the model will not compute.
warn_of_lost_terms <- function(model) {
  if (!is_own(model, "TreeModel")) {
    return()
  }
  fitted <- fitted_state(model)
  lost <- names(Filter(is.null, stored_terms(fitted)))
  if (length(lost)) {
    warn(paste0(
      "only R can compute the formula's ", paste(vapply(lost, quoted, ""), collapse = ", "),
      ", so new rows will need a column of each such name; saveRDS keeps the whole formula"
    ))
  }
  offsets <- Filter(
    function(term) !identical(term$written, quote(offset)), fitted[["design"]]$offsets
  )
  if (length(offsets)) {
    written <- vapply(fitted$design$offsets, `[[`, "", "label")
    warn(paste0(
      "only R can compute the formula's offset, so new rows will need ",
      paste(written, collapse = " + "), " as their offset; saveRDS keeps the whole formula"
    ))
  }
}

# A model from a file finds a term such as log(x) by its source. This puts the term's values in
# place of each such source among the model's `columns`, which a table had under those `names`.
with_stored_terms <- function(fitted, columns, names) {
  if (!length(names) || !isTRUE(fitted$facts[["terms"]] > 0)) {
    return(columns)
  }
  schema <- inspect(fitted$core, "schema")
  for (k in which(schema[["terms.source"]] == names[schema[["terms.column"]] + 1])) {
    j <- schema[["terms.column"]][[k]] + 1
    columns[[j]] <- if (schema[["terms.steps"]][[k]] == 0) {
      factor(columns[[j]])
    } else {
      values <- suppressWarnings(as.double(as.vector(columns[[j]])))
      inspect(fitted$core, "term", column = j - 1, values = values)$values
    }
  }
  columns
}
