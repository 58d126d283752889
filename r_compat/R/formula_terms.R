# One term of a formula, such as log(x), in a form that gives any row the value that it would have
# had in the fit. It is a list of:
#
#   label, written  its text, and the expression as the user wrote it
#   call            the same, with what depends on the training rows as a whole fixed
#   inputs          the variables that have a value for each row
#   optional        only in an imported tree: variables that `scope` has, for a table without them
#   scope           an environment with all else that `call` needs, and nothing more
#   columns         the names of the columns that it gives

term_label <- function(expression) {
  text <- if (is.name(expression)) as.character(expression) else deparse1(expression)
  as_utf8(text, "the formula")
}

learn_term <- function(expression, source, home) {
  has_rows <- function(name) {
    value <- get0(name, home)
    !is.null(value) && !is.function(value) && NROW(value) == source$rows
  }
  inputs_of <- function(call) {
    Filter(function(name) name %in% source$names || has_rows(name), free_names(call)$variables)
  }
  inputs <- inputs_of(expression)
  label <- term_label(expression)
  if (!length(inputs)) {
    absent <- c(free_names(expression)$variables, label)[[1]]
    refuse("data has no column ", quoted(absent), ", which the formula names")
  }
  call <- frozen(expression, input_values(inputs, source, home), home, source$rows)
  inputs <- inputs_of(call)
  scope <- needed_scope(free_names(call), inputs, home)
  list(label = label, written = expression, call = call, inputs = inputs, scope = scope)
}

# The names of the `variables` and the `functions` that an expression looks up.
free_names <- function(expression) {
  if (is.name(expression)) {
    return(list(variables = as_utf8(setdiff(as.character(expression), ""), "the formula")))
  }
  if (!is.call(expression) || is_call_to(expression, c("::", ":::"), 2)) {
    return(list())
  }
  if (identical(expression[[1]], quote(`function`))) {
    return(codetools::findGlobals(eval(expression, baseenv()), merge = FALSE))
  }
  parts <- as.list(expression)
  if (is_call_to(expression, c("$", "@"), 2)) parts <- parts[1:2]
  found <- lapply(parts, free_names)
  if (is.name(parts[[1]])) names(found[[1]]) <- "functions"
  gather <- function(kind) unique(unlist(lapply(found, `[[`, kind), use.names = FALSE))
  list(variables = gather("variables"), functions = gather("functions"))
}

input_values <- function(inputs, source, home) {
  positions <- column_positions(inputs, source)
  Map(function(name, j) {
    if (is.na(j) && is.null(home)) {
      refuse("X has no column ", quoted(name), ", which the model's formula needs")
    }
    if (is.na(j)) get(name, home) else source$column(j)
  }, inputs, positions)
}

# Fixes what a call takes from the training rows as a whole. A summary such as mean(x) becomes its
# value, and poly(x) or scale(x) gets its coefficients, however deep it lies.
frozen <- function(call, values, home, rows, is_inner = FALSE) {
  if (!is.call(call)) {
    return(call)
  }
  # An argument need not make sense on its own, as in with(other, x).
  value <- tryCatch(suppressWarnings(eval(call, values, home)), error = function(error) NULL)
  if (is.null(value) || is.function(value) || is.language(value)) {
    return(call)
  }
  if (NROW(value) != rows) {
    return(value)
  }
  # A plain factor(x) needs no levels, since the model matches its labels.
  if (identical(call[[1]], quote(factor)) && (is_inner || length(call) > 2)) {
    call <- match.call(factor, call)
    if (is.null(call$levels)) call$levels <- levels(factor(eval(call$x, values, home)))
  }
  for (k in seq_along(call)[-1]) {
    if (is.call(call[[k]])) call[[k]] <- frozen(call[[k]], values, home, rows, is_inner = TRUE)
  }
  stats::makepredictcall(value, call)
}

# Copies what the `names` mean in `home`, less the `inputs`, into an environment of their own. The
# user's functions are copied in the same way, so that nothing keeps `home` alive.
needed_scope <- function(names, inputs, home, scope = new.env(parent = baseenv())) {
  for (name in union(names$functions, setdiff(names$variables, inputs))) {
    if (exists(name, scope, inherits = FALSE)) next
    value <- get0(name, home, mode = if (name %in% names$functions) "function" else "any")
    if (identical(value, get0(name, baseenv()))) next
    scope[[name]] <- value
    if (typeof(value) != "closure" || isNamespace(environment(value))) next
    # Functions from one environment share their copy of it, which also ends any recursion.
    own <- if (identical(environment(value), home)) scope else new.env(parent = baseenv())
    copy <- utils::removeSource(value)
    environment(copy) <- own
    scope[[name]] <- copy
    needed_scope(codetools::findGlobals(value, merge = FALSE), NULL, environment(value), own)
  }
  scope
}

evaluate <- function(call, values, scope, label) {
  force(values) # Its own errors are not the call's.
  withCallingHandlers(eval(call, values, scope), error = function(error) {
    refuse("the formula's ", label, " cannot be computed: ", conditionMessage(error))
  })
}

term_value <- function(term, source, home) {
  inputs <- input_values(c(term$inputs, intersect(term[["optional"]], source$names)), source, home)
  # poly(a, b) takes a single value of b for its degree, so one row is given twice.
  is_doubled <- source$rows == 1 && "poly" %in% all.names(term$call)
  if (is_doubled) inputs <- lapply(inputs, pick_rows, c(1, 1))
  value <- evaluate(term$call, inputs, term$scope, term$label)
  if (is_doubled) value <- pick_rows(value, 1)
  if (NROW(value) != source$rows) {
    refuse("the formula's ", term$label, " does not give one value for each row")
  }
  if (inherits(value, "AsIs")) oldClass(value) <- setdiff(oldClass(value), "AsIs")
  value
}

# A value as a named list of columns. A matrix has the names that model.matrix() gives it.
value_columns <- function(value, label) {
  if (length(dim(value)) != 2) {
    return(stats::setNames(list(value), label))
  }
  suffixes <- if (is.null(colnames(value))) seq_len(ncol(value)) else colnames(value)
  columns <- lapply(seq_len(ncol(value)), open_table(value)$column)
  stats::setNames(columns, paste0(label, if (ncol(value) > 1) suffixes))
}

pick_rows <- function(x, rows) if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]

# Adds the term's `columns`. It refuses one such as rank(x), which would give a new row a value that
# depends on the rows beside it. Small batches of the training rows show that.
check_rowwise <- function(term, source, home) {
  whole <- value_columns(suppressWarnings(term_value(term, source, home)), term$label)
  inputs <- input_values(term$inputs, source, home)
  cells <- function(columns, rows) unname(lapply(columns, function(x) as.vector(x[rows])))
  # NULL if the term fails on those rows, which gives no wrong value.
  on_batch <- function(rows, shown = seq_along(rows)) {
    batch <- lapply(inputs, pick_rows, rows)
    value <- function() suppressWarnings(eval(term$call, batch, term$scope))
    tryCatch(cells(value_columns(value(), ""), shown), error = function(error) NULL)
  }
  differ <- function(a, b) !is.null(a) && !is.null(b) && !isTRUE(all.equal(a, b))
  n <- source$rows
  batches <- if (n > 0) list(n, rev(seq_len(min(n, 7))), unique(round(seq(n, 1, length.out = 23))))
  changes <- vapply(batches, function(rows) differ(on_batch(rows), cells(whole, rows)), NA)
  # A row of gaps shows a term that fills them in from their batch.
  filled <- lapply(batches, function(rows) on_batch(c(NA_integer_, rows), 1))
  if (any(changes) || any(vapply(filled, differ, NA, if (n > 0) filled[[1]]))) {
    refuse(
      "the formula's ", term$label, " depends on the other rows, so new rows would get values on ",
      "another scale; fix its breaks or levels in the call, or compute that column in data first"
    )
  }
  c(term, list(columns = names(whole)))
}
