# What every model has.
#
# saveRDS stores a Reference Class object together with its methods. So a method only calls a
# function of the package: files stay small, and an old object runs today's code.
#
# A model's fields are its parameters, its `state` (NULL until it is fitted), and read-only views
# of that state. A subclass defines `to_bytes()`, `.restore(bytes)`, which makes a new object into
# the stored model, and `.describe()`, a line about a fitted one.

Model <- setRefClass(
  "Model",
  fields = list(state = "ANY"),
  contains = "VIRTUAL",
  methods = list(
    save = function(path) save_model(.self, path),
    copy = function(shallow = FALSE) copy_model(.self),
    show = function() show_model(.self)
  )
)

# Parameters take any value, and are checked by `fit`.
parameter_fields <- function(...) {
  sapply(c(...), function(name) "ANY", simplify = FALSE)
}

# For a view's function: `given` is whether it was called with a value to assign.
read_only <- function(given, value) {
  if (given) refuse("this field shows what the fit found, and cannot be set")
  value
}

set_fields <- function(model, values) {
  list2env(values, as.environment(model))
  invisible(model)
}

# For `initialize`: makes the arguments in its `frame` the fields of an unfitted model.
initialize_model <- function(model, frame) {
  detach_definition(as.environment(model))
  set_fields(model, c(as.list(frame), list(state = NULL)))
}

# R keeps the definition of the class in each object, where it would add 800 kB to every serialized
# model. This looks it up instead.
detach_definition <- function(object) {
  look_up <- eval(quote(function(value) methods::getClass(class(.self))), object)
  rm(".refClassDef", envir = object)
  makeActiveBinding(".refClassDef", look_up, object)
}

model_parameters <- function(model) {
  fields <- model$getClass()@fieldClasses
  names <- setdiff(names(fields)[fields != "activeBindingFunction"], "state")
  mget(names, as.environment(model))
}

fitted_state <- function(model) {
  state <- model$state
  if (is.null(state)) refuse("this ", class(model), " is not fitted yet; call fit first")
  state
}

native_path <- function(path, subject) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) {
    refuse(subject, " must be the name of one file")
  }
  path.expand(path)
}

save_model <- function(model, path) {
  .Call(core_write_atomically, native_path(path, "path"), model$to_bytes())
  invisible(model)
}

# A state never changes once it is made, so the copy may share it.
copy_model <- function(model) {
  copy <- new(model$getClass())
  set_fields(copy, c(model_parameters(model), list(state = model$state)))
  copy
}

show_model <- function(model) {
  writeLines(if (is.null(model$state)) paste0(class(model), ", not fitted") else model$.describe())
}
