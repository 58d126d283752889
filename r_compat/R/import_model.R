# Importing the trees of rpart and ranger, through the arrays of the core's importing/import.hpp.

import_model <- function(x) {
  # A model of parsnip holds the other package's.
  if (inherits(x, "model_fit")) x <- x$fit
  described <- if (inherits(x, "rpart")) {
    describe_rpart(x)
  } else if (inherits(x, "ranger")) {
    describe_ranger(x)
  } else {
    refuse(
      "import_model takes a model of rpart or ranger, but got a ", class(x)[[1]], "; LightGBM's, ",
      "XGBoost's and scikit-learn's are imported in Python, and their saved file opens here"
    )
  }
  classes <- described[["classes"]]
  described$classes <- NULL
  arrays <- lapply(c(described, described_classes(classes)), unname)
  model <- load_model(.Call(core_import_model, as_record(arrays)))
  if (length(classes)) set_label_prototype(model, classes[0])
  model
}

refuse_import <- function(...) refuse("this model cannot be imported exactly: ", ...)

# `classes` is a factor or a plain vector, with an element for each column of the leaves' values.
described_classes <- function(classes) {
  if (is.factor(classes)) {
    return(list(
      classes.kind = "text", classes.label = as.character(classes), classes.level = levels(classes)
    ))
  }
  list(classes.kind = "number", classes.label = classes)
}

# `levels` has the labels of each column, or NULL for numbers.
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
