# Importing the trees of rpart and ranger, through the arrays of the core's importing/import.hpp.

import_model <- function(x) {
  # A model of parsnip holds the other package's.
  if (inherits(x, "model_fit")) x <- x$fit
  if (inherits(x, "rpart")) {
    import_rpart(x)
  } else if (inherits(x, "ranger")) {
    import_ranger(x)
  } else {
    refuse(
      "import_model takes a model of rpart or ranger, but x is of class ", quoted(class(x)[[1]]),
      "; LightGBM's, XGBoost's and scikit-learn's are imported in Python, and their saved file ",
      "opens here"
    )
  }
}

refuse_import <- function(...) refuse("this model cannot be imported exactly: ", ...)

# The model that the `arrays` describe. Among them, `classes` is NULL for regression, and otherwise
# a factor or numbers, with an element for each of a leaf's values.
imported_model <- function(arrays) {
  classes <- arrays[["classes"]]
  arrays$classes <- NULL
  arrays <- lapply(c(arrays, described_classes(classes)), unname)
  model <- load_model(.Call(core_import_model, as_record(arrays)))
  if (length(classes)) set_label_prototype(model, classes[0])
  model
}

described_classes <- function(classes) {
  if (is.factor(classes)) {
    return(list(
      classes.kind = "text", classes.label = as.character(classes), classes.level = levels(classes)
    ))
  }
  if (length(classes)) list(classes.kind = "number", classes.label = classes)
}

# `levels` has the labels of each column, or NULL for numbers. `kinds` are for those with labels.
described_columns <- function(names, levels, kinds) {
  list(
    columns.name = names, columns.kind = ifelse(lengths(levels) > 0, kinds, "number"),
    columns.levels = lengths(levels), levels.label = as.character(unlist(levels))
  )
}

# `lefts` and `rights` have a vector of codes from 1 for each split. `prefix` names their section.
described_sides <- function(prefix, lefts, rights) {
  sides <- list(
    lefts = lengths(lefts), rights = lengths(rights),
    level = as.double(unlist(rbind(lefts, rights))) - 1
  )
  stats::setNames(sides, paste0(prefix, names(sides)))
}

# rpart and ranger split a date, a time or a duration as the number that R keeps for it.
as_rpart_reads <- function(values, k) {
  if (inherits(values, c("Date", "POSIXt", "difftime"))) as.numeric(values) else values
}
