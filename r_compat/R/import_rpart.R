# An rpart tree, as import_model() describes it to the core.

describe_rpart <- function(fit) {
  check_rpart(fit)
  frame <- fit$frame
  names <- sub("^`(.*)`$", "\\1", attr(fit$terms, "term.labels"))
  is_split <- frame$var != "<leaf>"
  ids <- as.numeric(rownames(frame))
  left <- match(2 * ids, ids)
  right <- match(2 * ids + 1, ids)

  # A node's rows of `splits` are its own split, its competitors and its surrogates.
  counts <- is_split + frame$ncompete + frame$nsurrogate
  primary <- ifelse(is_split, cumsum(counts) - counts + 1, NA)
  own <- rpart_splits(fit, primary, names)
  # We keep the lower values on the left, and rpart the lower y.
  low <- ifelse(own$reversed, right, left)
  high <- ifelse(own$reversed, left, right)
  majority_left <- is_split & frame$n[low] >= frame$n[high]

  c(
    list(from = "rpart", type = "DecisionTree", strict = 1, trees.size = nrow(frame)),
    described_columns(names, attr(fit, "xlevels")[names], "category"),
    list(
      nodes.left = ifelse(is_split, low - 1, -1), nodes.right = ifelse(is_split, high - 1, -1),
      nodes.column = own$column, nodes.threshold = own$threshold,
      nodes.missing_left = majority_left, nodes.others_left = majority_left,
      nodes.unseen_left = majority_left,
      nodes.rows = frame$n, nodes.weight = frame$wt, nodes.loss = frame$dev
    ),
    described_sides("nodes.", own$lefts, own$rights),
    rpart_surrogates(fit, primary, own$reversed, names),
    rpart_leaves(fit, frame[!is_split, ])
  )
}

check_rpart <- function(fit) {
  if (!fit$method %in% c("anova", "class", "poisson", "exp")) {
    refuse_import("it has a method of your own")
  }
  if (fit$control$usesurrogate < 2) {
    refuse_import("with usesurrogate below 2, a row with a missing value stops short of a leaf")
  }
  variables <- as.list(attr(fit$terms, "variables"))[-(1:2)]
  labels <- attr(fit$terms, "term.labels")
  computed <- intersect(vapply(Filter(is.call, variables), deparse1, ""), labels)
  matrices <- names(which(startsWith(attr(fit$terms, "dataClasses")[-1], "nmatrix")))
  if (length(c(computed, matrices))) {
    refuse_import(
      "its formula has ", c(computed, matrices)[[1]], ", which is not a plain column; make it one ",
      "in the data, and fit again"
    )
  }
}

# The tests in those `rows` of a fit's splits, where NA stands for none.
rpart_splits <- function(fit, rows, names) {
  splits <- fit[["splits"]]
  value <- function(name) if (is.null(splits)) rows * 0 else unname(splits[rows, name])
  kinds <- value("ncat")
  index <- value("index")
  # `csplit` has 1 for a level that goes left, 3 for right, and 2 for one that the node lacked.
  side <- function(code) {
    lapply(seq_along(rows), function(k) {
      if (isTRUE(kinds[[k]] > 1)) which(fit$csplit[index[[k]], seq_len(kinds[[k]])] == code)
    })
  }
  list(
    column = match(c(rownames(splits), "")[as.double(rows)], names) - 1, threshold = index,
    reversed = kinds %in% 1, lefts = side(1), rights = side(3),
    agreement = value("improve"), adjusted = value("adj")
  )
}

# `is_swapped` says of each node whether its children have changed sides.
rpart_surrogates <- function(fit, primary, is_swapped, names) {
  frame <- fit$frame
  nodes <- rep(seq_len(nrow(frame)), frame$nsurrogate)
  tests <- rpart_splits(fit, (primary + frame$ncompete)[nodes] + sequence(frame$nsurrogate), names)
  swapped <- is_swapped[nodes]
  lefts <- replace(tests$lefts, swapped, tests$rights[swapped])
  rights <- replace(tests$rights, swapped, tests$lefts[swapped])
  c(
    list(
      surrogates.node = nodes - 1, surrogates.column = tests$column,
      surrogates.threshold = tests$threshold, surrogates.reversed = tests$reversed != swapped,
      surrogates.agreement = tests$agreement, surrogates.adjusted = tests$adjusted
    ),
    described_sides("surrogates.", lefts, rights)
  )
}

rpart_leaves <- function(fit, leaves) {
  levels <- attr(fit, "ylevels")
  if (fit$method != "class") {
    return(list(leaves.value = leaves$yval))
  }
  # `yval2` has the class, the counts and then the probabilities, but none for unused last levels.
  count <- (ncol(leaves$yval2) - 2) / 2
  list(
    classes = factor(levels[seq_len(count)], levels), leaves.class = leaves$yval - 1,
    leaves.value = c(t(leaves$yval2[, 1 + count + seq_len(count), drop = FALSE]))
  )
}
