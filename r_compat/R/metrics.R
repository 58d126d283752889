# Scores of predictions. Unequal lengths and missing values are errors.
#
# Classes are in a factor's order, and otherwise sorted (text by code point).

read_pair <- function(y_true, y_pred) {
  pair <- list(y_true = read_vector(y_true, "y_true"), y_pred = read_vector(y_pred, "y_pred"))
  sizes <- lengths(pair)
  if (sizes[[1]] != sizes[[2]]) {
    refuse("y_true has ", sizes[[1]], " values, but y_pred has ", sizes[[2]])
  }
  if (sizes[[1]] == 0) refuse("y_true and y_pred are empty; a score needs at least one value")
  for (subject in names(pair)) {
    values <- pair[[subject]]
    is_text <- is.character(values) || is.factor(values)
    if (anyNA(values) || (is_text && any(values %in% c("", NA)))) {
      refuse(subject, " has a missing value; drop or fill such rows first")
    }
  }
  pair
}

read_numbers <- function(y_true, y_pred) {
  pair <- read_pair(y_true, y_pred)
  Map(
    function(values, subject) {
      column <- read_column(values, subject)
      if (is.list(column)) refuse(subject, " must hold numbers")
      as.double(column)
    },
    pair, names(pair)
  )
}

# The largest is 1, which keeps their sum in range.
relative_weights <- function(sample_weight, rows) {
  weights <- if (is.null(sample_weight)) rep(1, rows) else as.double(read_weights(sample_weight))
  if (length(weights) != rows || !all(is.finite(weights) & weights >= 0) || !any(weights > 0)) {
    refuse("sample_weight must be a finite number of at least 0 for each row, and not all 0")
  }
  weights / max(weights)
}

mse <- function(y_true, y_pred) {
  pair <- read_numbers(y_true, y_pred)
  mean((pair$y_true - pair$y_pred)^2)
}

rmse <- function(y_true, y_pred) sqrt(mse(y_true, y_pred))

r2_score <- function(y_true, y_pred, sample_weight = NULL) {
  pair <- read_numbers(y_true, y_pred)
  weights <- relative_weights(sample_weight, length(pair$y_true))
  truth <- pair$y_true[weights > 0]
  predicted <- pair$y_pred[weights > 0]
  weights <- weights[weights > 0]
  if (all(truth == truth[[1]])) {
    return(as.double(all(truth == predicted)))
  }
  unit <- diff(range(truth)) # keeps the squares in range
  spread <- (truth - stats::weighted.mean(truth, weights)) / unit
  1 - sum(weights * ((truth - predicted) / unit)^2) / sum(weights * spread^2)
}

is_number_like <- function(values) is.numeric(values) || is.logical(values)

# What labels are compared by: their numbers if both arguments hold numbers, and else their text.
label_keys <- function(labels, numeric) {
  if (numeric) {
    return(as.double(read_column(labels, "y")))
  }
  distinct <- unique(labels)
  as_utf8(label_text(distinct), "y")[match(unclass(labels), unclass(distinct))]
}

# Both arguments as positions among the classes that occur, which have `keys` and `labels`.
read_classes <- function(y_true, y_pred) {
  pair <- read_pair(y_true, y_pred)
  numeric <- all(vapply(pair, is_number_like, NA))
  both <- lapply(pair, label_keys, numeric)
  declared <- as_utf8(as.character(unique(unlist(lapply(pair, levels)))), "y")
  keys <- sort(unique(unlist(both, use.names = FALSE)), method = "radix")
  if (!numeric) keys <- c(intersect(declared, keys), setdiff(keys, declared))
  logical <- all(vapply(pair, is.logical, NA))
  list(
    keys = keys, labels = label_text(if (logical) as.logical(keys) else keys),
    truth = match(both$y_true, keys), predicted = match(both$y_pred, keys), declared = declared
  )
}

# Each class's precision, recall and F1, from its counts. A zero denominator gives 0.
class_scores <- function(right, actual, predicted) {
  totals <- list(precision = predicted, recall = actual, f1 = (actual + predicted) / 2)
  lapply(totals, function(total) right / ifelse(total > 0, total, 1))
}

scores_of <- function(classes) {
  count <- function(codes) as.double(tabulate(codes, length(classes$keys)))
  right <- classes$truth[classes$truth == classes$predicted]
  class_scores(count(right), count(classes$truth), count(classes$predicted))
}

default_positive <- function(classes) {
  count <- length(classes$keys)
  if (count == 2) {
    classes$keys[[2]]
  } else if (count == 1 && length(classes$declared) == 2) {
    classes$declared[[2]]
  } else if (count == 1 && is.numeric(classes$keys) && classes$keys %in% 0:1) {
    1
  } else {
    refuse(
      "there are not two classes but ", if (count == 1) "one class" else paste(count, "classes"),
      "; give positive, or use a macro score"
    )
  }
}

score_of <- function(name, y_true, y_pred, positive) {
  classes <- read_classes(y_true, y_pred)
  if (is.null(positive)) positive <- default_positive(classes)
  if (length(positive) != 1 || is.na(positive)) refuse("positive must be one label")
  numeric <- is.numeric(classes$keys) && is_number_like(positive)
  position <- match(label_keys(positive, numeric), if (numeric) classes$keys else classes$labels)
  if (is.na(position)) 0 else scores_of(classes)[[name]][[position]]
}

accuracy_score <- function(y_true, y_pred, sample_weight = NULL) {
  classes <- read_classes(y_true, y_pred)
  right <- classes$truth == classes$predicted
  stats::weighted.mean(right, relative_weights(sample_weight, length(right)))
}

precision_score <- function(y_true, y_pred, positive = NULL) {
  score_of("precision", y_true, y_pred, positive)
}

recall_score <- function(y_true, y_pred, positive = NULL) {
  score_of("recall", y_true, y_pred, positive)
}

f1_score <- function(y_true, y_pred, positive = NULL) score_of("f1", y_true, y_pred, positive)

macro_precision <- function(y_true, y_pred) mean(scores_of(read_classes(y_true, y_pred))$precision)

macro_recall <- function(y_true, y_pred) mean(scores_of(read_classes(y_true, y_pred))$recall)

macro_f1 <- function(y_true, y_pred) mean(scores_of(read_classes(y_true, y_pred))$f1)

confusion_matrix <- function(y_true, y_pred) {
  classes <- read_classes(y_true, y_pred)
  size <- length(classes$keys)
  if (size^2 > .Machine$integer.max) refuse(size, " classes are too many for a confusion matrix")
  counts <- tabulate(classes$truth + size * (classes$predicted - 1), size^2)
  matrix(counts, size, dimnames = list(Actual = classes$labels, Predicted = classes$labels))
}
