# The columns that haven reads from SPSS, Stata and SAS files: codes, of which some or all have a
# label, and of which some may be declared missing.

is_labelled <- function(values) inherits(values, "haven_labelled")

# The plain codes, with NA for those that are declared missing.
labelled_codes <- function(values) {
  codes <- as.vector(unclass(values))
  codes[codes %in% attr(values, "na_values")] <- NA
  range <- attr(values, "na_range")
  if (!is.null(range)) codes[which(codes >= range[[1]] & codes <= range[[2]])] <- NA
  codes
}

# The distinct codes, each row's position among them, and each one's label, or NA if it has none.
labelled_levels <- function(values) {
  codes <- labelled_codes(values)
  distinct <- sort(unique(codes), method = "radix")
  labels <- attr(values, "labels", exact = TRUE)
  texts <- as.character(names(labels))[match(distinct, labels)]
  list(codes = distinct, positions = match(codes, distinct), labels = texts)
}

# A factor if every code has a label, and otherwise the codes.
labelled_vector <- function(values) {
  found <- labelled_levels(values)
  if (anyNA(found$labels)) {
    return(found$codes[found$positions])
  }
  factor(found$labels[found$positions], unique(found$labels))
}

# A column of X. It carries both the labels and the codes, because a new batch may be labelled
# throughout where the training rows were not, and the model must read it as it read those.
labelled_column <- function(values, subject) {
  found <- labelled_levels(values)
  unlabelled <- is.na(found$labels)
  found$labels[unlabelled] <- label_text(found$codes[unlabelled])
  column <- category_column(found$positions, found$labels, subject)
  if (is.numeric(found$codes)) {
    column$numbers <- as.double(found$codes)
    if (any(unlabelled)) column$kind <- "number"
  }
  column
}
