# Gives a new column what R's types lose between a fit and a prediction: haven's labels for plain
# codes, and the clock on which a factor of times was written.

# A function of a column's values and its position `k` in the model. `labelled` is from
# labelled_attributes(), and `levels_of(k)` gives the labels that the model knows, if any.
fitted_reader <- function(labelled, levels_of) {
  list(
    has_labelled = length(labelled) > 0,
    read = function(values, k) {
      if (inherits(values, "POSIXt") && !isTRUE(attr(values, "tzone") %in% c("UTC", "GMT"))) {
        on_fitted_clock(as.POSIXct(values), levels_of(k))
      } else if (k <= length(labelled) && !is.null(labelled[[k]])) {
        with_fitted_labels(values, labelled[[k]])
      } else {
        values
      }
    }
  )
}

# `schema` is evaluated only if a column of times needs it.
schema_reader <- function(labelled, schema) {
  fitted_reader(labelled, function(k) {
    counts <- schema[["columns.levels"]]
    schema[["levels.label"]][sum(counts[seq_len(k - 1)]) + seq_len(counts[[k]])]
  })
}

# The reader for rows that go with a training table from read_table().
table_reader <- function(table) {
  fitted_reader(table[["labelled"]], function(k) {
    column <- table[["columns"]][[k]]
    if (is.list(column) && column$kind %in% c("category", "ordered")) column$levels
  })
}

# factor() writes times as their own zone's clock shows them, and leaves the zone out. The core
# reads a label without a zone as UTC, so this moves each time to where UTC shows the same clock.
# Labels that Python wrote have their zone, though a midnight may be written as its date.
on_fitted_clock <- function(times, levels) {
  if (!length(levels)) {
    return(times)
  }
  local <- as.POSIXlt(times)
  clock <- unclass(as.Date(local)) * 86400 + local$hour * 3600 + local$min * 60 + local$sec
  shift <- round(clock - as.double(times))
  shift[!is.finite(shift)] <- 0
  if (any(grepl(":[0-9.]+ ?(Z|UTC|[+-][0-9:]+)$", levels))) {
    shift[!label_text(.POSIXct(as.double(times) + shift)) %in% levels] <- 0
  }
  .POSIXct(as.double(times) + shift, "UTC")
}

# Reads codes with the labels and the missing codes of the `fitted` column. A column's own labels
# come first, and so does text that is one of the fitted labels.
with_fitted_labels <- function(values, fitted) {
  if (is_labelled(values)) {
    own <- attr(values, "labels", exact = TRUE)
    if (mode(unclass(values)) != mode(fitted$labels)) {
      return(values)
    }
    attr(values, "labels") <- c(own, fitted$labels[!fitted$labels %in% own])
    return(values)
  }
  if (is.numeric(values) && !is.object(values) && !is.character(fitted$labels)) {
    attributes(values) <- c(fitted[c("labels", "na_values", "na_range")], class = "haven_labelled")
    return(values)
  }
  if (!fitted$is_category || !(is.character(values) || is.factor(values))) {
    return(values)
  }
  text <- as.character(values)
  is_code <- !text %in% names(fitted$labels)
  labels <- names(fitted$labels)[match(text, label_text(fitted$labels))]
  labels[text %in% label_text(c(fitted$na_values, fitted$labels[0]))] <- ""
  ifelse(is_code & !is.na(labels), labels, text)
}

# What with_fitted_labels() needs of each haven column, by position, or NULL if there is none.
# `values_of(k)` gives a column as the user has it, and `columns` are the converted ones.
labelled_attributes <- function(columns, values_of) {
  found <- lapply(seq_along(columns), function(k) {
    if (!is.list(columns[[k]]) || !is_labelled(values <- values_of(k))) {
      return(NULL)
    }
    kept <- lapply(c(labels = "labels", na_values = "na_values", na_range = "na_range"),
      attr,
      x = values, exact = TRUE
    )
    c(kept, is_category = columns[[k]]$kind == "category")
  })
  if (any(lengths(found) > 0)) found
}
