# vf_tree(), vf_forest(), vf_boost() and vf_additive(): one call from a formula to a new model.

# nolint start: object_name_linter. na.action is the name that lm() has.
vf_tree <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("DecisionTree", match.call(), environment(), parent.frame(), list(...))
}

vf_forest <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("RandomForest", match.call(), environment(), parent.frame(), list(...))
}

vf_boost <- function(formula, data, weights, subset, na.action, ..., groups = NULL, time = NULL) {
  fit_call("GradientBoosting", match.call(), environment(), parent.frame(), list(...))
}

vf_additive <- function(formula, data, weights, subset, na.action, ..., groups = NULL,
                        time = NULL) {
  fit_call("AdditiveBoosting", match.call(), environment(), parent.frame(), list(...))
}
# nolint end

front_end_names <- c(
  DecisionTree = "vf_tree", RandomForest = "vf_forest", GradientBoosting = "vf_boost",
  AdditiveBoosting = "vf_additive"
)

# The classes by the short names that caret's methods and mlr3's learners have, such as "forest".
front_end_types <- stats::setNames(names(front_end_names), sub("^vf_", "", front_end_names))

# Calls vf_tree() or its like for a package that holds the data frame X apart from y. `model` is a
# short name, and `response` is what to call y.
fit_columns <- function(model, X, y, response, arguments) {
  if (response %in% names(X)) refuse("a predictor cannot have the name ", quoted(response))
  X[[response]] <- y
  formula <- stats::as.formula(call("~", as.name(response), quote(.)), baseenv())
  do.call(paste0("vf_", model), c(list(formula = formula, data = quote(X)), arguments))
}

# A tuning grid may count columns that a recipe, a filter or the formula then drops.
with_mtry_capped <- function(arguments, columns) {
  if (is.numeric(arguments[["mtry"]])) arguments$mtry <- min(arguments$mtry, columns)
  arguments
}

# `frame` is that of the user's call, and `arguments` are its dots.
fit_call <- function(type, call, frame, caller, arguments) {
  check_argument_names(type, arguments)
  is_given <- function(name) !eval(call("missing", as.name(name)), frame)
  data <- if (is_given("data")) frame$data
  formula <- frame$formula
  if (is.character(formula)) formula <- stats::as.formula(formula, caller)
  given <- read_formula(formula, data, grouping = grouping_arguments(frame, data))
  in_data <- function(name) if (is_given(name)) argument_in_data(name, frame, data)
  given$weights <- in_data("weights")
  action <- if (is_given("na.action")) frame$na.action
  given <- chosen_rows(given, in_data("subset"), action, rownames(data))

  for_fit <- arguments[names(arguments) %in% fit_arguments_of[[type]]]
  arguments[names(for_fit)] <- NULL
  defaults <- front_end_defaults(type, arguments, given)
  model <- do.call(model_types()[[type]]$new, with_defaults(arguments, defaults))
  fit_given(model, given, given$weights, NULL, for_fit$validation, callbacks = for_fit$callbacks)
  call[[1]] <- as.name(front_end_names[[type]])
  keep_training(model, new_training(call, given))
  model
}

with_defaults <- function(arguments, defaults) {
  c(arguments, defaults[setdiff(names(defaults), names(arguments))])
}

# The classes' own defaults make small models, as VectorForgeML's do. A NULL seed is drawn from R's
# generator.
front_end_defaults <- function(type, arguments, given) {
  is_survival <- inherits(given$y, "Surv")
  own <- switch(type,
    DecisionTree = list(
      max_depth = planned_depth(arguments, NULL),
      min_samples_leaf = if (is_survival) 15 else 3, ccp_alpha = "cv_min", surrogates = 5
    ),
    RandomForest = list(
      ntrees = 500, max_depth = NULL, min_samples_leaf = if (is_survival) 10 else 1,
      oob_score = !isTRUE(arguments[["bootstrap"]] == 0) || !is.null(arguments[["max_samples"]])
    )
  )
  c(own, list(mode = "auto", seed = NULL))
}

# A search for the best tree of any depth would only fit the noise.
planned_depth <- function(arguments, otherwise) {
  switch(toString(arguments[["splitter"]]), optimal = 3, lookahead = 4, otherwise)
}

# The arguments of a class's `fit` that its front end takes among the dots.
fit_arguments_of <- list(GradientBoosting = c("validation", "callbacks"))

constructor_defaults <- function(type) as.list(formals(class_members[[type]]$initialize))

check_argument_names <- function(type, arguments) {
  name <- front_end_names[[type]]
  if (sum(nzchar(names(arguments))) < length(arguments)) {
    refuse("the arguments of ", name, " after na.action must have names")
  }
  if ("offset" %in% names(arguments)) {
    refuse(name, ' has no argument "offset"; use offset() in the formula')
  }
  known <- c(member_arguments(type, "initialize"), "weights", "groups", fit_arguments_of[[type]])
  check_names(name, names(arguments), known)
}

# The value of an argument such as `weights` or `subset`, which may name columns of the data.
argument_in_data <- function(name, frame, data) {
  expression <- eval(call("substitute", as.name(name)), frame)
  source <- if (!is.null(data)) open_table(data, "data")
  columns <- intersect(free_names(expression)$variables, source$names)
  if (!length(columns)) {
    return(frame[[name]])
  }
  eval(expression, input_values(columns, source, NULL), written_in(expression, name, frame))
}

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
