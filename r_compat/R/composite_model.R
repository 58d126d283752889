# What models that are made of other models have in common.
#
# Such a model fits its parts in place, and then predicts from its own copies of them. So a part can
# be shared with another model, whose fit does not change this one's results. The state is a list of
# the copied `parts`, any `metadata` and the other `arrays` of the model file. A subclass defines
# `.parts()`, which lists the parts in its fields, and `.assemble(parts)`, which puts them there.

Composite <- model_class(
  "Composite",
  contains = c("Model", "VIRTUAL"),
  fields = list(trained = function(value) read_only(!missing(value), !is.null(state))),
  methods = list(
    copy = function(shallow = FALSE) copy_composite(.self),
    to_bytes = function() composite_bytes(.self),
    .restore = function(bytes) restore_composite(.self, bytes),
    .describe = function() describe_composite(.self)
  )
)

# A step's method of that name, or NULL. The step may be an environment, a list or an object.
step_method <- function(step, name) {
  method <- if (is(with_current_class(step), "envRefClass")) {
    # `$` is an error for a name that the class does not have.
    tryCatch(eval(call("$", step, as.name(name))), error = function(error) NULL)
  } else if (is.environment(step) || is.list(step)) {
    step[[name]]
  }
  if (is.function(method)) method
}

has_method <- function(step, name) !is.null(step_method(step, name))

needed_method <- function(step, name) {
  method <- step_method(step, name)
  if (is.null(method)) refuse("a ", class_name(step), " has no ", name)
  method
}

check_transformer <- function(step, subject) {
  fits <- has_method(step, "fit") || has_method(step, "fit_transform")
  if (!fits || !has_method(step, "transform")) {
    refuse(subject, " must be an object with the methods fit and transform")
  }
}

# A transformer is given y only if it has an argument of that name.
call_with_y <- function(method, X, y) {
  if ("y" %in% names(formals(method))) method(X, y = y) else method(X)
}

fit_transformer <- function(step, X, y) {
  if (has_method(step, "fit_transform")) {
    return(call_with_y(step$fit_transform, X, y))
  }
  call_with_y(step$fit, X, y)
  step$transform(X)
}

# A copy that no later fit of `step` changes. A user's step keeps its pointers to compiled objects.
snapshot <- function(step) {
  if (is_own(step, "Model")) {
    return(step$copy())
  }
  pointers <- new.env()
  keep <- function(object) {
    if (typeof(object) == "externalptr") {
      key <- as.character(length(pointers))
      pointers[[key]] <- object
      key
    }
  }
  unserialize(serialize(step, NULL, refhook = keep), refhook = function(key) pointers[[key]])
}

# A step and all the steps inside it, leaving out those that are not this package's models.
own_models <- function(step) {
  parts <- if (is_own(step, "Composite")) unlist(lapply(step$.parts(), own_models))
  if (is_own(step, "Model")) c(list(step), parts)
}

# Evaluates `fit`. If it fails, each of this package's models among the parts gets its state back.
with_rollback <- function(model, fit) {
  models <- own_models(model)
  states <- lapply(models, function(each) each$state)
  on.exit(Map(function(each, state) each$state <- state, models, states))
  force(fit)
  on.exit()
  fit
}

copy_composite <- function(model) {
  copy <- copy_model(model)
  copy$.assemble(lapply(model$.parts(), snapshot))
  copy
}

# The model file embeds the complete model file of each part.
composite_bytes <- function(model) {
  state <- fitted_state(model)
  files <- lapply(unname(state$parts), function(part) {
    if (!is.null(part) && !is_own(part, "Model")) {
      refuse(
        "a model file cannot hold a ", class(part)[[1]],
        ", which is not one of vectorforge's models; use saveRDS"
      )
    }
    if (is.null(part)) raw() else part$to_bytes()
  })
  type <- if (is_own(model, "Pipeline")) "Pipeline" else "ColumnTransformer"
  arrays <- c(list(type = type), state[["metadata"]], state$arrays)
  envelope <- .Call(core_pack_composite, arrays, files)
  unlist(c(envelope["head"], files, envelope["tail"]), use.names = FALSE)
}

restore_composite <- function(model, bytes) {
  stored <- .Call(core_unpack_composite, bytes)
  arrays <- stored$arrays
  parts <- lapply(unname(stored$steps), function(file) if (length(file)) load_model(file))
  model$.assemble(parts)
  lists <- arrays[intersect(c("num_cols", "cat_cols"), names(model_parameters(model)))]
  metadata <- arrays[startsWith(names(arrays), "metadata.")]
  state <- list(parts = lapply(parts, snapshot), arrays = lists, metadata = metadata)
  set_fields(model, c(lists, list(state = state)))
}

describe_composite <- function(model) {
  parts <- Filter(Negate(is.null), fitted_state(model)$parts)
  types <- vapply(parts, class_name, "")
  paste0(class_name(model), "(", toString(types), "), fitted")
}
