# A tree as partykit's "simpleparty", which keeps each node's own prediction.
#
# The index of a split by category has two entries beyond the column's levels: the sides of a
# missing value and of an unknown level. partykit ignores them, and the methods at the end use them.

as_party <- function(obj, data, y = NULL, sample_weight = NULL, ...) {
  fitted <- fitted_state(obj)
  if (length(fitted$facts[["targets"]]) || 1 %in% fitted$facts[c("survival", "has_offset")]) {
    refuse("as.party takes no tree of several outputs, of survival, or with an offset")
  }
  if (missing(data)) {
    data <- training_frame(obj, "as.party", "data, for the types and levels of the columns")
  }
  if (length(fitted[["design"]]$computed)) {
    refuse("as.party takes no tree whose formula computes columns; compute them in data first")
  }
  if (is.null(y) && is.null(sample_weight) && !is.null(own <- own_training_rows(obj, data))) {
    data <- own
    y <- fitted$training$y
    sample_weight <- fitted$training$weights
  }
  leaves <- obj$apply(data)
  table <- splits_frame(fitted, counts = FALSE)
  surrogates <- surrogates_frame(fitted)
  tests <- rbind(table[c("feature", "categories")], surrogates[c("feature", "categories")])
  if (!all(tests$feature %in% c(fitted$facts$columns, NA))) {
    refuse("as.party takes no tree that splits on a derived feature; refit it with derive = FALSE")
  }
  infos <- party_infos(fitted, table)
  rows <- party_rows(fitted, data, leaves + 1L, infos, y, sample_weight)
  if (is_sparse(data)) refuse("a party holds a data frame, but data is sparse; use as.matrix(data)")
  data <- model_columns(fitted, data)
  schema <- obj$schema()
  for (k in which(lengths(fitted[["labelled"]]) > 0)) {
    data[[k]] <- party_labels(data[[k]], fitted$labelled[[k]])
  }
  data[] <- Map(party_column, data, names(data), schema$kind, list(tests))
  data[] <- Map(with_known_levels, data, schema$levels)
  sides <- level_sides(obj, table, data)

  nodes <- vector("list", nrow(table))
  for (i in rev(seq_along(nodes))) {
    nodes[[i]] <- if (is.na(table$feature[[i]])) {
      partykit::partynode(i, info = infos[[i]])
    } else {
      splits <- node_splits(table[i, ], surrogates[surrogates$node == i - 1, ], data, sides[[i]])
      kids <- nodes[c(table$left[[i]], table$right[[i]]) + 1]
      partykit::partynode(i, splits[[1]], kids, if (length(splits) > 1) splits[-1], infos[[i]])
    }
  }
  columns <- Reduce(function(a, b) call("+", a, b), lapply(names(data), as.name))
  party <- partykit::party(
    nodes[[1]], data,
    fitted = rows,
    terms = stats::terms(stats::as.formula(call("~", columns), baseenv()))
  )
  if (length(fitted[["labelled"]])) party$labelled <- stats::setNames(fitted$labelled, names(data))
  class(party) <- c("vectorforge_party", "simpleparty", class(party))
  party
}

# The rows that vf_tree() fitted on, if `data` is the table that it was given or just those rows.
own_training_rows <- function(tree, data) {
  training <- fitted_state(tree)[["training"]]
  if (is.null(training) || !is.data.frame(data)) {
    return(NULL)
  }
  if (nrow(data) == training$all_rows && !identical(data, .Call(core_weak_value, training$frame))) {
    data <- data[training$positions, , drop = FALSE]
  }
  design <- fitted_state(tree)$design
  source <- open_table(data)
  has_other_y <- has_inputs(design$response, source) &&
    !identical(label_text(design_response(design, source)), label_text(training$y))
  if (!has_other_y && identical(tree$predict(data), training$fitted)) data
}

# The values of a column that was fitted from haven's: its labels, or else its codes.
party_labels <- function(values, fitted) {
  values <- with_fitted_labels(values, fitted)
  if (!is_labelled(values)) {
    return(values)
  }
  if (!fitted$is_category) {
    return(labelled_codes(values))
  }
  column <- labelled_column(values, "a column")
  factor(column$levels[column$values], unique(column$levels))
}

# A column in a type that partykit can split as the tree does.
party_column <- function(column, name, fitted_kind, table) {
  if (is_labelled(column)) column <- labelled_vector(column)
  splits <- table$feature %in% name
  by_category <- !vapply(table$categories[splits], is.null, NA)
  is_text <- is.character(column) || is.factor(column)
  if (is_text && !all(by_category)) {
    refuse(
      "the tree splits column ", quoted(name), " at thresholds, but data has it as text; ",
      "convert it to numbers or dates"
    )
  }
  if (is.factor(column)) {
    column
  } else if (is_text || fitted_kind == "category") {
    factor(column)
  } else if (inherits(column, "difftime")) {
    as.difftime(in_unit_of(column, column, name), units = units(column))
  } else if (is_duration(column)) {
    as.difftime(duration_seconds(column), units = "secs")
  } else {
    if (inherits(column, "POSIXlt")) as.POSIXct(column) else column
  }
}

# Adds the levels that the tree knows and a factor lacks, so that the party can place them too.
with_known_levels <- function(column, known) {
  if (is.factor(column)) levels(column) <- union(levels(column), known)
  column
}

# The party's table of rows: each one's node, and if y is known, what as.constparty() summarises.
party_rows <- function(fitted, data, nodes, infos, y, sample_weight) {
  weights <- if (is.null(sample_weight)) rep(1, length(nodes)) else read_weights(sample_weight)
  if (length(weights) != length(nodes)) refuse("sample_weight needs a value for each row of data")
  as_response <- function(values) {
    if (length(fitted$classes)) {
      factor(label_text(values), names(infos[[1]]$distribution))
    } else if (is.numeric(values)) {
      as.double(values)
    }
  }
  weighs_classes <- length(inspect(fitted$core, "parameters")[["class_weight"]]) > 0
  weights_for <- function(response) {
    if (weighs_classes) with_class_shares(weights, response, infos[[1]]$distribution) else weights
  }
  is_complete <- function(response) length(response) == length(nodes) && !anyNA(response)
  if (is.null(y)) {
    source <- open_table(data)
    others <- setdiff(seq_len(source$width), locator(fitted)(source$names, source$width))
    responses <- lapply(Filter(is.atomic, lapply(others, source$column)), as_response)
    gives_tree <- function(response) {
      reproduces_leaves(response, weights_for(response), nodes, infos)
    }
    response <- Find(gives_tree, Filter(is_complete, responses))
  } else {
    response <- as_response(read_vector(y, "y"))
    if (!is_complete(response)) {
      refuse("y needs a value for each row of data, of the kind that the tree predicts")
    }
  }
  if (is.null(response)) {
    return(list2DF(list("(fitted)" = nodes)))
  }
  list2DF(list("(fitted)" = nodes, "(response)" = response, "(weights)" = weights_for(response)))
}

# Scales each class's weights to its share of their total, as rpart's priors do. On the training
# rows, the `shares` at the root give back the tree's class_weight in whichever form it was given.
with_class_shares <- function(weights, response, shares) {
  totals <- tapply(weights, response, sum, default = 0)
  factors <- ifelse(totals > 0, shares * sum(totals) / totals, 0)
  weights * as.vector(factors)[as.integer(response)]
}

# Whether the mean or the class shares of `response` in each leaf are the tree's own.
reproduces_leaves <- function(response, weights, nodes, infos) {
  leaves <- infos[sort(unique(nodes))]
  if (is.factor(response)) {
    sums <- tapply(weights, list(nodes, response), sum, default = 0)
    own <- do.call(rbind, lapply(leaves, `[[`, "distribution"))
  } else {
    sums <- rowsum(weights * response, nodes)
    own <- vapply(leaves, `[[`, 0, "prediction")
  }
  isTRUE(all.equal(c(sums) / c(rowsum(weights, nodes)), c(own)))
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

# A node's own split, and then those that partykit tries for the rows that it leaves without a side.
node_splits <- function(node, surrogates, data, sides) {
  if (nrow(surrogates) && !is.null(sides)) is.na(sides) <- length(sides) - 1
  # partykit sends the rest to a side at random with the probabilities `prob`, so those are 0 and 1.
  splits <- party_splits(node, data, sides, prob = as.double(node$missing == c("left", "right")))
  for (k in seq_len(nrow(surrogates))) {
    test <- surrogates[k, ]
    sides <- if (is.na(test$below)) listed_sides(test, extended_levels(data[[test$feature]]))
    splits <- c(splits, party_splits(test, data, sides, if (test$below %in% "right") 2:1))
  }
  splits
}

# The side (1 or 2) of each of the labels that a split lists, and NA for the others.
listed_sides <- function(split, labels) {
  sides <- c(split$categories, split$right_categories)
  rep(1:2, lengths(sides))[match(labels, unlist(sides))]
}

# One test as partykit's splits. `index` has the sides of the values below and above a threshold.
party_splits <- function(node, data, sides, index = NULL, prob = NULL) {
  position <- match(node$feature, names(data))
  column <- data[[position]]
  if (!is.null(sides)) {
    # partysplit() refuses levels that all go one way, as they can when `data` has only a few.
    split <- partykit::partysplit(position, index = 1:2, prob = prob)
    split$index <- sides
    return(list(split))
  }
  threshold <- max(node$threshold / seconds_in_unit(column), -.Machine$double.xmax)
  # partykit's intervals are open on the left, so only a second split finds a side for -Inf.
  list(
    partykit::partysplit(position, threshold, index, prob = prob),
    partykit::partysplit(position, Inf, index, right = FALSE)
  )
}

seconds_in_unit <- function(column) {
  if (inherits(column, "difftime")) {
    return(as.double(as.difftime(1, units = units(column)), units = "secs"))
  }
  if (inherits(column, "Date")) 86400 else 1
}

# Values as plain numbers in the unit of the party's column `own`. They go through seconds as the
# thresholds do, so that rounding cannot move a value across one.
in_unit_of <- function(own, values, name) {
  kind <- function(x) {
    is_time <- inherits(x, c("Date", "POSIXt"))
    if (is_time) "dates or times" else if (is_duration(x)) "durations" else "numbers"
  }
  if (all(is.na(values))) {
    return(rep(NA_real_, length(values)))
  }
  if (kind(values) != kind(own) || is.character(values) || is.factor(values)) {
    refuse("column ", quoted(name), " must hold ", kind(own), ", as it does in the party's data")
  }
  seconds <- read_column(values, paste("column", quoted(name)))
  if (!is.list(seconds)) seconds <- list(values = seconds)
  found <- as.double(seconds$values)
  if (inherits(own, "Date")) {
    offsets <- c(0, seconds$offsets)
    found <- found + offsets[match(found, seconds$midnights, 0) + 1]
  }
  found / seconds_in_unit(own)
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
    if (inherits(column, "difftime")) values <- as.difftime(values, units = "secs")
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
      # A made-up column may hold only unknown labels, which is no cause for a warning here.
      leaves <- suppressWarnings(tree$apply(replace(rows, name, list(values))))
      right <- leaves >= table$right[[i]]
      # The table has the sides of the rows that a surrogate further up leads past this node.
      end <- which(table$depth <= table$depth[[i]] & seq_along(sides) > i)[1]
      arrives <- leaves >= i & !(leaves + 1 >= end) %in% TRUE
      labels <- extended_levels(data[[name]])
      other <- ifelse(is.na(labels), table$missing[[i]], table$unseen[[i]]) == "right"
      listed <- listed_sides(table[i, ], labels)
      sides[[i]] <- ifelse(is.na(listed), 1L + other, listed)
      sides[[i]][match(values[arrives], labels)] <- 1L + right[arrives]
      right <- sides[[i]][match(values, labels)] == 2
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
    if (!is.null(labelled <- object$labelled[[name]])) given <- party_labels(given, labelled)
    if (is.factor(own)) {
      labels <- extended_levels(own)
      codes <- match(replace(as.character(given), given %in% "", NA), labels, length(labels))
      newdata[[name]] <- factor(codes, seq_along(labels))
      object$data[[name]] <- factor(as.integer(own), seq_along(labels))
    } else {
      newdata[[name]] <- in_unit_of(own, given, name)
      object$data[[name]] <- as.double(own)
    }
  }
  class(object) <- setdiff(class(object), "vectorforge_party")
  predict(object, newdata, ...)
}

# Shows missing values as a level, without which a branch that takes only them has no label.
with_missing_level <- function(party) {
  for (name in names(Filter(is.factor, party$data))) {
    levels(party$data[[name]]) <- make.unique(c(levels(party$data[[name]]), "NA"))
  }
  class(party) <- setdiff(class(party), "vectorforge_party")
  party
}

print.vectorforge_party <- function(x, ...) {
  print(with_missing_level(x), ...)
  invisible(x)
}

plot.vectorforge_party <- function(x, ...) {
  plot(with_missing_level(x), ...)
}
