# The formula of an rpart tree, as our columns and as the design that computes them from new rows.
# formula_reading.R describes a design. A *variable* here is a position among those of the fit's
# terms, where the response is the first.

# A table with a row for each column that rpart could split: its `variable`, our `name` for it,
# rpart's own, and its `levels` or NULL. A matrix such as poly(x, 2) gives several columns.
rpart_columns <- function(fit) {
  terms <- fit$terms
  labels <- attr(terms, "term.labels")
  variables <- match(labels, rownames(attr(terms, "factors")))
  classes <- attr(terms, "dataClasses")[variables]
  widths <- as.integer(ifelse(startsWith(classes, "nmatrix."), sub("^nmatrix.", "", classes), 1))
  owners <- rep(seq_along(labels), widths)
  suffixes <- ifelse(widths[owners] > 1, sequence(widths), "")
  own_labels <- vapply(as.list(attr(terms, "variables"))[variables + 1], term_label, "")
  columns <- list2DF(list(
    variable = variables[owners], name = paste0(own_labels[owners], suffixes),
    rpart_name = sub("^`(.*)`", "\\1", paste0(labels[owners], suffixes)),
    levels = lapply(names(classes)[owners], function(name) attr(fit, "xlevels")[[name]])
  ))
  if (length(unknown <- setdiff(rownames(fit[["splits"]]), columns$rpart_name))) {
    refuse_import(
      "it splits on ", quoted(unknown[[1]]), ", a named column of a matrix; make that a column ",
      "of the data, and fit again"
    )
  }
  columns
}

# rpart's predictions leave out any offset(), and so does this design.
rpart_design <- function(fit, columns) {
  terms <- lapply(unique(columns$variable), function(variable) {
    c(rpart_term(fit, variable), list(columns = columns$name[columns$variable == variable]))
  })
  names(terms) <- vapply(terms, `[[`, "", "label")
  is_plain <- function(term) is.name(term$call) && identical(term$columns, term$label)
  response <- rpart_term(fit, 1)
  list(
    labels = names(terms), computed = Filter(Negate(is_plain), terms),
    response = stats::setNames(list(response), response$label), offsets = list(),
    left = response$written, is_stored = TRUE
  )
}

# One variable as a term of formula_terms.R, without its `columns`.
rpart_term <- function(fit, variable) {
  terms <- fit$terms
  written <- attr(terms, "variables")[[variable + 1]]
  # Here model.frame() has fixed the coefficients of poly(), scale() and their like.
  call <- attr(terms, "predvars")[[variable + 1]]
  home <- if (is.null(environment(terms))) globalenv() else environment(terms)
  names <- free_names(call)
  # The fit does not record which names were columns. One of several that has a short value in the
  # formula's environment is likely a constant, but as in rpart a column of that name comes first.
  may_be_constant <- function(name) {
    value <- get0(name, home)
    !is.null(value) && !is.function(value) && NROW(value) < length(fit$where)
  }
  optional <- if (length(names$variables) > 1) Filter(may_be_constant, names$variables)
  inputs <- setdiff(names$variables, optional)
  list(
    label = term_label(written), written = written, call = call, inputs = inputs,
    optional = optional, scope = needed_scope(names, inputs, home)
  )
}
