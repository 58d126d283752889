# Steps that are fitted and applied one after another.

Pipeline <- model_class(
  "Pipeline",
  contains = "Composite",
  methods = list(
    initialize = function(steps = list()) initialize_model(.self, environment()),
    fit = function(X, y = NULL, ...) {
      fit_steps(.self, X, y, transforms = FALSE, ...)
      invisible(.self)
    },
    fit_transform = function(X, y = NULL) fit_steps(.self, X, y, transforms = TRUE),
    fit_predict = function(X, y = NULL) .self$fit(X, y)$predict(X),
    transform = function(X) apply_steps(.self, "transform", X),
    predict = function(X, ...) apply_steps(.self, "predict", X, ...),
    predict_proba = function(X, ...) apply_steps(.self, "predict_proba", X, ...),
    predict_survival = function(X, ...) apply_steps(.self, "predict_survival", X, ...),
    score = function(X, y, ...) apply_steps(.self, "score", X, y, ...),
    .parts = function() if (is.list(steps)) steps,
    .assemble = function(parts) set_fields(.self, list(steps = parts))
  )
)

fit_steps <- function(model, X, y, transforms, ...) {
  steps <- model$.parts()
  if (!length(steps)) refuse("steps must be a list with at least one step")
  last <- steps[[length(steps)]]
  predicts <- !transforms && has_method(last, "fit") && has_method(last, "predict")
  if (...length() && (is.null(y) || !predicts)) {
    refuse(toString(...names()), " needs y, and a last step that predicts")
  }
  transformers <- if (predicts) steps[-length(steps)] else steps
  for (i in seq_along(transformers)) {
    check_transformer(transformers[[i]], paste("step", i, "of the pipeline"))
  }
  input <- pipeline_input(X, list(...))
  X <- input$X
  with_rollback(model, {
    fitted <- list()
    for (step in transformers) {
      X <- fit_transformer(step, X, y)
      fitted <- c(fitted, list(snapshot(step)))
    }
    if (predicts) {
      fit_last <- function(...) last$fit(X, y, ...)
      options <- with_validation_transformed(input$options, fitted, input$groups_column)
      if (is.null(y)) call_with_y(last$fit, X, NULL) else do.call(fit_last, options)
      fitted <- c(fitted, list(snapshot(last)))
    }
    model$state <- list(parts = fitted)
    model$state$groups_column <- input$groups_column
    X
  })
}

# Transformers may scale a column or lose it, so a name in `groups` or `time` is looked up in X, and
# the groups' column is dropped. A formula is left to the last step.
pipeline_input <- function(X, options) {
  named <- names(Filter(is_column_name, options[intersect(c("groups", "time"), names(options))]))
  if (!length(named) || inherits(X, "formula")) {
    return(list(X = X, options = options))
  }
  grouping <- resolve_grouping(options[named], X)
  options[named] <- grouping[named]
  list(X = drop_column(X, grouping$column), options = options, groups_column = grouping$column)
}

# Passes the rows of a `validation` set through the fitted `steps`. R lets its name be shortened. A
# set in any other form than a list that starts with X is for the last step to judge.
with_validation_transformed <- function(options, steps, groups_column) {
  for (k in which(pmatch(names(options), "validation", duplicates.ok = TRUE) == 1)) {
    held <- options[[k]]
    if (!is.list(held) || is.object(held) || !length(held) || inherits(held[[1]], "formula")) next
    options[[k]][[1]] <- tryCatch(
      transform_by(steps, drop_column(held[[1]], groups_column)),
      error = function(error) refuse("in the validation set, ", conditionMessage(error))
    )
  }
  options
}

transform_by <- function(steps, X) {
  for (step in steps) X <- needed_method(step, "transform")(X)
  X
}

# The model file has no `groups_column`, since the steps that it can hold ignore unknown columns.
apply_steps <- function(model, method, X, ...) {
  state <- fitted_state(model)
  steps <- state$parts
  X <- drop_column(X, state[["groups_column"]])
  finish <- needed_method(steps[[length(steps)]], method)
  X <- transform_by(steps[-length(steps)], X)
  finish(X, ...)
}

# The final steps of a pipeline, which hold its classes: first the copy that it predicts with, then
# the step in its `steps` field. The bridge to Python sets the type of their labels.
last_steps <- function(model) {
  if (!is_own(model, "Pipeline")) {
    return(list(model))
  }
  ends <- c(rev(model$state$parts)[1], rev(model$steps)[1])
  unlist(lapply(ends, last_steps))
}
