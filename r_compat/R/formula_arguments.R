# Evaluating the arguments of a call that may name columns of its data, as lm() does.

# The value of an argument such as `weights` or `subset`, which may name columns of the data.
argument_in_data <- function(name, frame, data) {
  expression <- eval(call("substitute", as.name(name)), frame)
  source <- if (!is.null(data)) open_table(data, "data")
  used <- free_names(expression)
  columns <- source$names
  if (!finds_by_name(used)) columns <- intersect(used$variables, columns)
  if (!length(columns)) {
    return(frame[[name]])
  }
  eval(expression, input_values(columns, source, NULL), written_in(expression, name, frame))
}

# Whether an expression with these free_names() may reach a variable that it does not name.
finds_by_name <- function(used) any(c("get", "get0", "mget", "eval") %in% used$functions)

# The environment in which the user wrote that argument of the call whose frame is given. It is not
# the caller's if the argument was passed on through `...`.
written_in <- function(expression, name, frame) {
  call <- do.call(sys.call, list(), envir = frame)
  if (is.null(call)) refuse(name, " comes from a function that has returned; give it as a vector")
  caller <- do.call(parent.frame, list(), envir = frame)
  has <- function(part) any(vapply(as.list(call), identical, NA, part))
  if (has(expression) || !has(quote(...))) {
    return(caller)
  }
  while (!exists("...", caller, inherits = FALSE)) caller <- parent.env(caller)
  written_in(expression, name, caller)
}
