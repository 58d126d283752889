# An rpart tree as one of ours.

import_rpart <- function(fit) {
  if (!fit$method %in% c("anova", "class", "poisson", "exp")) {
    refuse_import("it has a method of your own")
  }
  columns <- rpart_columns(fit)
  nodes <- with_stopping_leaves(rpart_nodes(fit), fit$control$usesurrogate)
  is_leaf <- is.na(nodes$split)
  tests <- rpart_tests(fit, nodes$split, columns)
  model <- imported_model(c(
    list(from = "rpart", type = "DecisionTree", strict = 1, trees.size = nrow(nodes)),
    described_columns(columns$name, columns$levels, "category"),
    list(
      nodes.left = ifelse(is_leaf, -1, nodes$left - 1), nodes.right = nodes$right - 1,
      nodes.column = tests$column, nodes.threshold = tests$threshold,
      nodes.missing_left = nodes$undecided_left, nodes.others_left = nodes$undecided_left,
      nodes.unseen_left = nodes$undecided_left,
      nodes.rows = nodes$rows, nodes.weight = nodes$weight, nodes.loss = nodes$loss
    ),
    described_sides("nodes.", tests$lefts, tests$rights),
    rpart_surrogates(fit, nodes, columns),
    rpart_leaves(fit, fit$frame[nodes$origin[is_leaf], ])
  ))
  model$state$design <- rpart_design(fit, columns)
  model
}

# A table with a row for each node:
#
#   origin          its row of rpart's frame
#   split           the row of rpart's splits that has its test, or NA in a leaf
#   left, right     its children, with the values below a threshold on the left
#   is_swapped      whether rpart has them the other way round
#   undecided_left  the side of a row for which neither the test nor a surrogate has an answer
rpart_nodes <- function(fit) {
  frame <- fit$frame
  is_split <- frame$var != "<leaf>"
  # A node's rows of `splits` are its own test, its competitors and its surrogates.
  counts <- is_split + frame$ncompete + frame$nsurrogate
  split <- ifelse(is_split, cumsum(counts) - counts + 1, NA_real_)
  is_swapped <- split_values(fit, split, "ncat") %in% 1
  ids <- as.numeric(rownames(frame))
  left <- match(2 * ids + is_swapped, ids)
  right <- match(2 * ids + !is_swapped, ids)
  data.frame(
    origin = seq_along(ids), split, left, right, is_swapped,
    undecided_left = is_split & frame$n[left] >= frame$n[right],
    rows = frame$n, weight = frame$wt, loss = frame$dev
  )
}

# rpart sends an undecided row to the larger child. If the children are the same size, or
# usesurrogate is below 2, the row stops at the split and gets that node's own prediction.
#
# Our rows always reach a leaf, so each such split gets two more nodes. It sends the undecided rows
# left, to a copy of itself that sends only them right, to a leaf with its prediction.
with_stopping_leaves <- function(nodes, usesurrogate) {
  is_tie <- nodes$rows[nodes$left] == nodes$rows[nodes$right]
  stops <- which(!is.na(nodes$split) & (is_tie | usesurrogate < 2))
  if (!length(stops)) {
    return(nodes)
  }
  copies <- leaves <- nodes[stops, ]
  stopped <- function(total) total[stops] - total[copies$left] - total[copies$right]
  leaves$rows <- stopped(nodes$rows)
  leaves$weight <- stopped(nodes$weight)
  leaves$loss <- copies$loss * leaves$weight / copies$weight
  leaves$split <- NA
  copies$right <- nrow(nodes) + length(stops) + seq_along(stops)
  copies$undecided_left <- FALSE
  nodes$left[stops] <- nrow(nodes) + seq_along(stops)
  nodes$undecided_left[stops] <- TRUE
  rbind(nodes, copies, leaves)
}

# One column of a fit's splits, at those `rows`. A tree of one leaf may have no such table.
split_values <- function(fit, rows, name) {
  if (is.null(fit[["splits"]])) rep(NA_real_, length(rows)) else unname(fit$splits[rows, name])
}

# The tests in those `rows` of a fit's splits, where NA stands for none. `ncat` is the number of a
# factor's levels, or else -1 if the values below the threshold go left and 1 if they go right.
rpart_tests <- function(fit, rows, columns) {
  ncat <- split_values(fit, rows, "ncat")
  index <- split_values(fit, rows, "index")
  # `csplit` has 1 for a level that goes left, 3 for right, and 2 for one that the node lacked.
  side <- function(code) {
    lapply(seq_along(rows), function(k) {
      if (isTRUE(ncat[[k]] > 1)) which(fit$csplit[index[[k]], seq_len(ncat[[k]])] == code)
    })
  }
  names <- as.character(rownames(fit[["splits"]]))[rows]
  list(
    column = match(names, columns$rpart_name) - 1, threshold = index, is_reversed = ncat == 1,
    lefts = side(1), rights = side(3)
  )
}

rpart_surrogates <- function(fit, nodes, columns) {
  frame <- fit$frame[nodes$origin, ]
  counts <- frame$nsurrogate * (!is.na(nodes$split) & fit$control$usesurrogate > 0)
  owners <- rep(seq_along(counts), counts)
  rows <- (nodes$split + frame$ncompete)[owners] + sequence(counts)
  tests <- rpart_tests(fit, rows, columns)
  swapped <- nodes$is_swapped[owners]
  c(
    list(
      surrogates.node = owners - 1, surrogates.column = tests$column,
      surrogates.threshold = tests$threshold, surrogates.reversed = tests$is_reversed != swapped,
      surrogates.agreement = split_values(fit, rows, "improve"),
      surrogates.adjusted = split_values(fit, rows, "adj")
    ),
    described_sides(
      "surrogates.", replace(tests$lefts, swapped, tests$rights[swapped]),
      replace(tests$rights, swapped, tests$lefts[swapped])
    )
  )
}

# `leaves` are rows of the fit's frame.
rpart_leaves <- function(fit, leaves) {
  if (fit$method != "class") {
    return(list(leaves.value = leaves$yval))
  }
  levels <- attr(fit, "ylevels")
  # `yval2` has the class, the counts, the probabilities and the node's share of all rows. It has no
  # count or probability for unused last levels.
  count <- (ncol(leaves$yval2) - 2) / 2
  list(
    classes = factor(levels[seq_len(count)], levels), leaves.class = leaves$yval - 1,
    leaves.value = c(t(leaves$yval2[, 1 + count + seq_len(count), drop = FALSE]))
  )
}
