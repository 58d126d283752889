# One column of any supported type, as numbers, times or categories.
#
# Numbers stay a double, integer or logical vector, which the core reads without a copy. Times and
# categories become a list of `values` and a `kind`. The values of categories are positions in the
# list's `levels`.

category_column <- function(codes, levels, subject, kind = "category") {
  list(values = codes, kind = kind, levels = as_utf8(as.character(levels), subject))
}

# Converts a column. `subject` is its name in an error message.
read_column <- function(values, subject) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  check_plain_vector(values, subject)
  if (is.character(values)) {
    coded <- .Call(core_code_text, values)
    category_column(coded$values, coded$levels, subject)
  } else if (!is.object(values)) {
    values
  } else if (is.factor(values)) {
    kind <- if (is.ordered(values)) "ordered" else "category"
    category_column(values, levels(values), subject, kind)
  } else if (inherits(values, "Date")) {
    list(values = unclass(values) * 86400, kind = "time")
  } else if (inherits(values, "POSIXct")) {
    list(values = values, kind = "time")
  } else if (inherits(values, "difftime")) {
    as.double(values, units = "secs")
  } else if (inherits(values, "integer64")) {
    .Call(core_integer64_as_double, values)
  } else {
    values
  }
}

# A matrix of one column, which is what scale() leaves in a data frame, counts as a vector.
check_plain_vector <- function(values, subject) {
  if (is.data.frame(values) || prod(dim(values)[-1]) != 1) {
    refuse(subject, " is a matrix or a table itself; give each of its columns separately")
  }
  switch(typeof(values),
    double = ,
    integer = ,
    logical = ,
    character = NULL,
    list = refuse(subject, " is a list; it must hold one number, date or text in each cell"),
    refuse(subject, " holds ", typeof(values), " values; convert it to numbers, dates or text")
  )
}
