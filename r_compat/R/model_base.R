# What every model has.
#
# saveRDS stores a Reference Class object together with its methods and active fields. So each of
# those only calls call_member(), which keeps the file small and lets an old object run today's
# code. The names of members, their arguments and the entries of `state` must therefore be kept.
# Objects from 0.1.0 and 0.2.0 also call the functions in tests/testthat/released/frozen.txt.
#
# A model's fields are its parameters, its `state` (NULL until it is fitted), and read-only fields
# that are computed from the state. A subclass defines three methods:
#
#   to_bytes()       returns the contents of the model file
#   .restore(bytes)  turns a new object into the model that the file holds
#   .describe()      returns the line that printing a fitted model shows

# For each class, the code of its methods and active fields, with those that it inherits.
class_members <- new.env()

without_prefix <- function(names) sub("^vectorforge_", "", names)

# These methods take any name, so that the error for another library's can give ours.
checked_members <- c("initialize", "fit", "predict")

argument_names <- function(method) if (!is.null(method)) names(formals(method))

member_arguments <- function(class, member) argument_names(class_members[[class]][[member]])

# The core's api/foreign_names.hpp describes the arguments.
check_names <- function(callee, given, known, others = NULL) {
  unknown <- setdiff(given, c("", known))
  if (length(unknown) && !"..." %in% known) {
    refuse(.Call(core_unknown_argument, callee, as_utf8(unknown[[1]], "a name"), known, others))
  }
}

# Runs a method or an active field of `.self`. Saved objects call this by its name.
call_member <- function(.self, .member, ...) {
  members <- class_members[[class_name(.self)]]
  if (is.null(members)) {
    # A user's subclass has the members of the nearest of our classes.
    members <- class_members[[intersect(without_prefix(is(.self)), names(class_members))[[1]]]]
  }
  run <- members[[.member]]
  if (.member %in% checked_members && ...length() > length(formals(run))) {
    other <- switch(.member, initialize = members[["fit"]], fit = members[["initialize"]])
    callee <- paste0(class_name(.self), if (.member != "initialize") paste0("$", .member))
    check_names(callee, ...names(), argument_names(run), argument_names(other))
  }
  environment(run) <- member_scope(as.environment(.self), run)
  run(...)
}

# Where a `member` finds the fields of the `object`, and then this package's functions. The object
# of a user's subclass has the user's environment as its parent, so its fields are lent to another.
member_scope <- function(object, member) {
  if (identical(parent.env(object), topenv())) {
    return(object)
  }
  scope <- new.env(parent = topenv())
  lend <- function(name) delayedAssign(name, object[[name]], assign.env = scope)
  lapply(intersect(all.vars(body(member)), names(object)), lend)
  scope
}

# In a method, the frame of the user's own call, which has the arguments as they were written. It
# lies above those of the method and of call_member().
user_frame <- function() parent.frame(3)

# A function with the arguments of `member`, which passes them all to call_member(). It names the
# package, since a subclass may be defined outside it.
forwarder <- function(member, name) {
  if (name %in% checked_members && !"..." %in% names(formals(member))) {
    formals(member) <- c(formals(member), formals(function(...) NULL))
  }
  passed <- lapply(names(formals(member)), as.name)
  names(passed) <- sub("...", "", names(formals(member)), fixed = TRUE)
  callee <- quote(asNamespace("vectorforge")$call_member)
  body(member, topenv()) <- as.call(c(callee, quote(.self), name, passed))
  member
}

# Defines a class, whose `fields` are active ones. The `plain` fields take any value. In a class
# with an `initialize` method they are its other arguments: the parameters, which `fit` checks.
model_class <- function(name, contains, methods, fields = list(), plain = NULL) {
  if (!is.null(methods$initialize)) plain <- setdiff(formalArgs(methods$initialize), names(fields))
  inherited <- as.list(class_members[[contains[[1]]]])
  assign(without_prefix(name), utils::modifyList(inherited, c(methods, fields)), class_members)
  forward <- function(members) Map(forwarder, members, names(members))
  fields <- c(Map(function(field) "ANY", plain), forward(fields))
  setRefClass(name, fields = fields, contains = contains, methods = forward(methods))
}

Model <- model_class(
  "Model",
  plain = "state",
  fields = list(metadata = function(value) read_only(!missing(value), model_metadata(.self))),
  contains = "VIRTUAL",
  methods = list(
    save = function(path, metadata = NULL) save_model(.self, path, metadata),
    to_sql = function(table, dialect) export_text(.self, "sql", table = table, dialect = dialect),
    to_c = function(name) export_text(.self, "c", name = name),
    copy = function(shallow = FALSE) copy_model(.self),
    show = function() show_model(.self)
  )
)

# Whether `x` is one of this package's models, of a class such as "Pipeline" or of a subclass.
is_own <- function(x, name) {
  is(with_current_class(x), name)
}

# The name of an object's class as users know it, such as "RandomForest".
class_name <- function(x) without_prefix(class(x)[[1]])

# Returns the `value` of a read-only field. `given` is whether the user tried to assign to it.
read_only <- function(given, value) {
  if (given) refuse("this field shows what the fit found, and cannot be set")
  value
}

set_fields <- function(model, values) {
  list2env(values, as.environment(model))
  invisible(model)
}

# Copies the arguments of `initialize` from its `frame` into the fields of an unfitted model.
initialize_model <- function(model, frame) {
  detach_definition(as.environment(model))
  set_fields(model, c(as.list(frame), list(state = NULL, .quantile_is_optional = TRUE)))
}

# The methods package keeps the definition of the class in each object, where it would add 800 kB to
# every serialized model. This replaces it with a lookup. R has no public way to leave it out.
detach_definition <- function(object) {
  look_up <- eval(quote(function(value) methods::getClass(class(.self))), object)
  rm(".refClassDef", envir = object)
  makeActiveBinding(".refClassDef", look_up, object)
}

# The generator of a model's class. getRefClass() builds a new one, which takes longer than a small
# fit, so it is used only for a subclass that the user wrote.
model_generator <- function(model) {
  is_exported <- identical(attr(class(model), "package"), "vectorforge")
  generator <- if (is_exported) model_types()[[class_name(model)]]
  if (is.null(generator)) model$getRefClass() else generator
}

# The values of the parameters of `generator`'s class, by name. An object that was saved before a
# parameter existed has no such field, and gets the default.
model_parameters <- function(model, generator = model_generator(model)) {
  fields <- generator$fields()
  settable <- names(fields)[fields != "activeBindingFunction" & names(fields) != "state"]
  default <- function(name) generator$new()$field(name)
  object <- as.environment(model)
  values <- mget(settable, object, ifnotfound = list(default))
  # In an object that version 0.1.0 saved, a quantile of 0.5 is the default and chooses no loss.
  if (is.null(object[[".quantile_is_optional"]]) && identical(values[["quantile"]], 0.5)) {
    values["quantile"] <- list(NULL)
  }
  values
}

fitted_state <- function(model) {
  state <- model$state
  if (is.null(state)) refuse("this ", class_name(model), " is not fitted yet; call fit first")
  state
}

# A state never changes once it is made, so the copy may share it.
copy_model <- function(model) {
  copy <- new(model$getClass())
  set_fields(copy, c(model_parameters(model), list(state = model$state)))
  copy
}

show_model <- function(model) {
  is_fitted <- !is.null(model$state)
  writeLines(if (is_fitted) model$.describe() else paste0(class_name(model), ", not fitted"))
}
