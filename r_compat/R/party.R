# A tree as partykit's "simpleparty", which keeps each node's own prediction.
#
# The index of a split by category has two entries beyond the column's levels: the sides of a
# missing value and of an unknown level. partykit ignores them, and the methods at the end use them.

as_party <- function(obj, data, ...) {
  fitted <- fitted_state(obj)
  if (missing(data)) {
    refuse("as.party needs data, for the types and levels of the columns: as.party(tree, data)")
  }
  leaves <- obj$apply(data)
  data <- model_columns(fitted, data)
  data[] <- lapply(data, function(column) if (is.character(column)) factor(column) else column)
  table <- splits_frame(fitted)
  infos <- party_infos(fitted, table)
  sides <- level_sides(obj, table, data)

  nodes <- vector("list", nrow(table))
  for (i in rev(seq_along(nodes))) {
    nodes[[i]] <- if (is.na(table$feature[[i]])) {
      partykit::partynode(i, info = infos[[i]])
    } else {
      splits <- party_splits(table[i, ], data, sides[[i]])
      kids <- nodes[c(table$left[[i]], table$right[[i]]) + 1]
      partykit::partynode(i, splits[[1]], kids, if (length(splits) > 1) splits[-1], infos[[i]])
    }
  }
  columns <- Reduce(function(a, b) call("+", a, b), lapply(names(data), as.name))
  party <- partykit::party(
    nodes[[1]], data,
    fitted = list2DF(list("(fitted)" = leaves + 1L)),
    terms = stats::terms(stats::as.formula(call("~", columns), baseenv()))
  )
  class(party) <- c("vectorforge_party", "simpleparty", class(party))
  party
}

party_infos <- function(fitted, table) {
  predictions <- table$value
  shares <- NULL
  if (length(fitted$classes)) {
    shares <- matrix(inspect(fitted$core, "nodes")$value, nrow(table), byrow = TRUE)
    shares <- name_probabilities(shares, fitted$classes)
    predictions <- factor(label_text(predictions), colnames(shares))
  }
  lapply(seq_len(nrow(table)), function(i) {
    list(prediction = predictions[[i]], n = table$n[[i]], distribution = shares[i, ])
  })
}

# A node's split, and any surrogate. partykit sends a missing value to a side at random with the
# probabilities `prob`, so those are 0 and 1.
party_splits <- function(node, data, sides) {
  position <- match(node$feature, names(data))
  column <- data[[position]]
  prob <- as.double(node$missing == c("left", "right"))
  if (!is.null(sides)) {
    # partysplit() refuses levels that all go one way, as they can when `data` has only a few.
    split <- partykit::partysplit(position, index = 1:2, prob = prob)
    split$index <- sides
    return(list(split))
  }
  threshold <- max(node$threshold / seconds_in_unit(column), -.Machine$double.xmax)
  # partykit's intervals are open on the left, so only the surrogate finds a side for -Inf.
  list(
    partykit::partysplit(position, threshold, prob = prob),
    partykit::partysplit(position, Inf, right = FALSE)
  )
}

seconds_in_unit <- function(column) {
  if (inherits(column, "difftime")) {
    return(as.double(as.difftime(1, units = units(column)), units = "secs"))
  }
  if (inherits(column, "Date")) 86400 else 1
}

# The levels, a missing value, and a label that stands for any other.
extended_levels <- function(column) {
  c(levels(column), NA, "\u0001unknown level")
}

# For each node that splits by category, the side (1 or 2) of each extended level. The sides are
# found by applying the tree to rows that reach the node, so they cover levels that it never saw.
level_sides <- function(tree, table, data) {
  # For each node and column, example values that lead to that node.
  reaching <- list(Map(function(column, name) {
    if (is.factor(column)) {
      return(extended_levels(column))
    }
    values <- c(unique(table$threshold[table$feature %in% name]), Inf, NA)
    if (inherits(column, c("Date", "POSIXt"))) .POSIXct(values) else values
  }, data, names(data)))
  sides <- vector("list", nrow(table))
  for (i in which(!is.na(table$feature))) {
    name <- table$feature[[i]]
    values <- reaching[[i]][[name]]
    if (is.null(table$categories[[i]])) {
      right <- unclass(values) > table$threshold[[i]]
      right[is.na(values)] <- table$missing[[i]] == "right"
    } else {
      rows <- lapply(reaching[[i]], function(others) rep(others[1], length(values)))
      right <- tree$apply(replace(rows, name, list(values))) >= table$right[[i]]
      sides[[i]] <- 1L + right[match(extended_levels(data[[name]]), values)] %in% TRUE
    }
    reaching[[table$left[[i]] + 1]] <- replace(reaching[[i]], name, list(values[!right]))
    reaching[[table$right[[i]] + 1]] <- replace(reaching[[i]], name, list(values[right]))
  }
  sides
}

# Where types or levels differ from the party's, partykit would leave out the rows with gaps.
predict.vectorforge_party <- function(object, newdata = NULL, ...) {
  for (name in intersect(names(object$data), names(newdata))) {
    own <- object$data[[name]]
    given <- newdata[[name]]
    if (is.factor(own)) {
      labels <- extended_levels(own)
      codes <- match(replace(as.character(given), given %in% "", NA), labels, length(labels))
      newdata[[name]] <- factor(codes, seq_along(labels))
      object$data[[name]] <- factor(as.integer(own), seq_along(labels))
    } else if (!is.object(own) && (is.numeric(given) || is.logical(given))) {
      newdata[[name]] <- as.double(given)
      object$data[[name]] <- as.double(own)
    }
  }
  class(object) <- class(object)[-1]
  predict(object, newdata, ...)
}

# Shows missing values as a level, without which a branch that takes only them has no label.
with_missing_level <- function(party) {
  for (name in names(Filter(is.factor, party$data))) {
    levels(party$data[[name]]) <- make.unique(c(levels(party$data[[name]]), "NA"))
  }
  class(party) <- class(party)[-1]
  party
}

print.vectorforge_party <- function(x, ...) {
  print(with_missing_level(x), ...)
  invisible(x)
}

plot.vectorforge_party <- function(x, ...) {
  plot(with_missing_level(x), ...)
}
