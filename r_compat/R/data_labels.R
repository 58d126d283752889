# y and the weights as the core reads them, and classes in the user's own type.

# A vector, or a table of one column, as a vector of its own type.
read_vector <- function(values, subject) {
  if (is.data.frame(values) || is.matrix(values)) {
    if (ncol(values) != 1) {
      advice <- "; only trees, forests and gradient boosting take several columns of y, or Surv"
      refuse(
        subject, " must have one value for each row, but has ", ncol(values), " columns",
        if (subject == "y") advice else ""
      )
    }
    return(read_vector(open_table(values)$column(1), subject))
  }
  if (!is_vector(values)) {
    refuse(
      subject, " must be a vector with one value for each row, but is of class ",
      quoted(class(values)[[1]])
    )
  }
  if (is_labelled(values)) values <- labelled_vector(values)
  if (inherits(values, "POSIXlt")) as.POSIXct(values) else values
}

# Whether a mode takes numbers for classes. NULL does, or else the fit fails.
may_classify <- function(mode) is.null(mode) || isTRUE(mode == "classification")

is_number_like <-  function(values) is.numeric(values) || is.logical(values)

# Labels of any type as a column of categories, whose levels are the labels' spellings.
spelled_column <- function(labels, subject) {
  distinct <- unique(labels)
  category_column(match(unclass(labels), unclass(distinct)), label_text(distinct), subject)
}

# Converts y. With `as_classes`, numbers and dates are class labels too.
read_labels <- function(labels, as_classes) {
  if (is_duration(labels)) {
    refuse("y holds durations; convert it with as.numeric(y, units = ...)")
  }
  if (inherits(labels, c("Date", "POSIXct"))) {
    if (!as_classes) {
      refuse('y holds dates; convert it to numbers, or give mode="classification" for classes')
    }
    y <- spelled_column(labels, "y")
    if (twice <- anyDuplicated(y$levels, incomparables = "")) {
      refuse("y has different values that both read ", y$levels[[twice]], "; round them")
    }
    y$kind <- "text"
    return(list(y = y, label_kind = "text"))
  }
  y <- read_column(labels, "y")
  if (as_classes && inherits(labels, "integer64") && any(abs(y) >= 2^53, na.rm = TRUE)) {
    refuse("y has an integer of 2^53 or more, too large for a class; give labels as text")
  }
  list(y = y, label_kind = if (is.list(y)) "text" else if (is.logical(y)) "boolean" else "number")
}

# Converts weights or offsets. The core checks their values.
read_numbers <- function(values, subject) {
  if (is.null(values)) {
    return(NULL)
  }
  numbers <- read_column(read_vector(values, subject), subject)
  if (is.list(numbers) && numbers$kind == "duration") {
    # Weights mean the same in any unit.
    if (subject == "sample_weight") {
      return(numbers$values)
    }
    refuse(subject, " holds durations; convert it with as.numeric(x, units = ...)")
  }
  if (is.list(numbers)) refuse(subject, " must hold numbers")
  numbers
}

read_weights <- function(sample_weight) read_numbers(sample_weight, "sample_weight")

# Converts one column of y. `labels` is that column in the user's own type.
read_target <- function(y, as_classes) {
  labels <- read_vector(y, "y")
  c(list(labels = labels), read_labels(labels, as_classes), declared_levels(labels))
}

# Converts the arguments of `fit`, for a model that takes one column of y.
read_examples <- function(X, y, sample_weight, as_classes) {
  table <- read_table(X)
  target <- read_target(y, as_classes)
  c(list(table = table, weights = read_weights(sample_weight)), target)
}

# A factor's levels, and whether it is ordered. The bridge to Python gives a Categorical of numbers
# as a plain vector with the attributes `levels` and `ordered`.
declared_levels <- function(labels) {
  list(
    levels = as_utf8(as.character(levels(labels)), "y"),
    is_ordered = is.ordered(labels) || isTRUE(attr(labels, "ordered"))
  )
}

# The core numbers classes in sorted order. This gives their numbers in the order that y declared.
declared_order <- function(state) {
  positions <- state$facts$class_positions
  if (length(positions)) order(positions) else seq_along(state$classes)
}

# The labels in those rows, in y's own type. A factor keeps all of its levels.
own_labels <- function(labels, rows) {
  picked <- labels[rows]
  if (is.character(picked)) as_utf8(as.vector(picked), "y") else unname(picked)
}

# The classes of a model file: a factor if it keeps levels, and else numbers, booleans or text. With
# a `prototype`, which is a factor or a plain vector of any length, they take its type and levels.
stored_labels <- function(facts, prototype = NULL) {
  if (length(facts$class_levels) && !is.factor(prototype)) {
    return(factor(
      facts$class_levels[facts$class_positions + 1], facts$class_levels,
      ordered = facts$class_ordered[[1]] == 1
    ))
  }
  labels <- if (facts$class_kind == "boolean") as.logical(facts$classes) else facts$classes
  if (is.null(prototype)) {
    return(labels)
  }
  typed <- if (is.factor(prototype)) {
    codes <- match(label_text(labels), as_utf8(levels(prototype), "y"))
    structure(codes, levels = levels(prototype), class = class(prototype))
  } else {
    suppressWarnings(as.vector(labels, typeof(prototype)))
  }
  if (anyNA(typed) || (length(labels) && accuracy_score(labels, typed) < 1)) {
    refuse("the model's classes are not all values of the type or levels that were given")
  }
  typed
}

# Names the columns of class probabilities, which the core gives in sorted order. A factor's are
# put in the order of its levels, with zeros for a level that the fit did not see.
name_probabilities <- function(probabilities, classes) {
  if (!is.factor(classes)) {
    dimnames(probabilities) <- list(NULL, label_text(classes))
    return(probabilities)
  }
  shown <- which(!is.na(levels(classes)) & nzchar(levels(classes)))
  columns <- match(as.integer(classes), shown)
  if (!identical(columns, seq_along(shown))) {
    sorted <- probabilities
    probabilities <- matrix(0, nrow(sorted), length(shown))
    probabilities[, columns] <- sorted
  }
  dimnames(probabilities) <- list(NULL, levels(classes)[shown])
  probabilities
}
