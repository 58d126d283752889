# Forests that saveRDS wrote with version 0.1.0, whose class name had no prefix.

# R looks for an object's class in its session-wide table, and then in the namespace that the object
# names. This puts the definition under its old name among the namespace's `imports`. There an old
# object finds it, but it stays out of the table, where it would clash with party's class.
alias_released_class <- function(imports) {
  assign(classMetaName("RandomForest"), RandomForest$def, imports)
}

has_released_class <- function(x) {
  isS4(x) && identical(class(x), structure("RandomForest", package = "vectorforge"))
}

# An old object under today's class name. It shares its fields with `x`. Anything else is unchanged.
with_current_class <- function(x) {
  if (!has_released_class(x)) {
    return(x)
  }
  attr(x, "class") <- RandomForest$className
  fields <- as.environment(x)
  rm(".self", envir = fields)
  fields$.self <- x
  x
}

# Once party is loaded, R takes an old RandomForest of ours for one of party's, and calls party's
# methods on it. This puts a method in front of each, which passes party's own objects on unchanged.
share_name_with_party <- function() {
  # R remembers the superclasses of the first object of each name that an S3 generic was given.
  .cache_class("RandomForest", "RandomForest")
  lapply(c("predict", "summary", "print", "plot"), share_s3_method)

  where <- list2env(list(.packageName = "vectorforge"))
  show_theirs <- getMethod("show", "RandomForest")
  setMethod("show", "RandomForest", where = where, function(object) {
    if (has_released_class(object)) show(with_current_class(object)) else show_theirs(object)
  })
  setMethod("$", "RandomForest", where = where, function(x, name) {
    if (has_released_class(x)) do.call("$", list(with_current_class(x), name)) else callNextMethod()
  })
  setMethod("$<-", "RandomForest", where = where, function(x, name, value) {
    if (!has_released_class(x)) {
      return(callNextMethod())
    }
    do.call("$<-", list(with_current_class(x), name, enquote(value)))
  })
}

share_s3_method <- function(name) {
  generic <- get(name, topenv())
  theirs <- utils::getS3method(name, "RandomForest", optional = TRUE)
  if (is.null(theirs)) theirs <- utils::getS3method(name, "default")
  choose <- function(model) if (has_released_class(model)) generic else theirs
  method <- if (names(formals(generic))[[1]] == "x") {
    function(x, ...) choose(x)(with_current_class(x), ...)
  } else {
    function(object, ...) choose(object)(with_current_class(object), ...)
  }
  registerS3method(name, "RandomForest", method, topenv())
}
