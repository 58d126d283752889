# A ranger forest as one of ours. Its trees' nodes lie end to end in the vectors here.

import_ranger <- function(fit) {
  check_ranger(fit)
  forest <- fit$forest
  levels <- ranger_levels(forest)
  left <- ranger_children(forest, 1)
  is_split <- left > 0
  # A forest has the sizes of its nodes only if it was grown with node.stats = TRUE.
  rows <- unlist(forest[["num.samples.nodes"]])
  if (is.null(rows)) rows <- rep(1, length(left))
  imported_model(c(
    list(from = "ranger", type = "RandomForest", trees.size = lengths(forest$split.values)),
    described_columns(
      forest$independent.variable.names, levels, ifelse(forest$is.ordered, "ordered", "category")
    ),
    list(
      nodes.left = ifelse(is_split, left, -1), nodes.right = ranger_children(forest, 2),
      nodes.rows = rows, nodes.weight = rows
    ),
    ranger_splits(forest, levels, is_split),
    ranger_leaves(forest, !is_split)
  ))
}

check_ranger <- function(fit) {
  forest <- fit[["forest"]]
  if (is.null(forest)) refuse_import("it has no trees, from write.forest = FALSE")
  if (forest$treetype == "Survival") refuse_import("it is a survival forest")
  if (!is.null(forest[["dependent.varID"]])) refuse_import("it is from a ranger before 0.11.5")
  if (length(forest[["snp.order"]])) refuse_import("it has SNP data")
  unlabelled <- !forest$is.ordered & lengths(ranger_levels(forest)) == 0
  # An older ranger, which does not record max.depth, may keep no trace of a factor but its splits.
  if (is.null(fit[["max.depth"]]) && is.null(forest[["covariate.levels"]])) {
    unlabelled <- unlabelled | splits_like_codes(forest, identical(fit$splitrule, "extratrees"))
  }
  if (any(unlabelled)) {
    refuse_import(
      "it does not keep any levels that column ",
      quoted(forest$independent.variable.names[unlabelled][[1]]), " had; fit it with a newer ranger"
    )
  }
}

# Whether each column is split, and only where a factor's codes could be: midway between whole
# numbers from 1, or anywhere above 1 in extra trees.
splits_like_codes <- function(forest, cuts_anywhere) {
  is_split <- ranger_children(forest, 1) > 0
  columns <- unlist(forest$split.varIDs)[is_split] + 1
  values <- unlist(forest$split.values)[is_split]
  fits <- values >= 1 & (values %% 0.5 == 0 | cuts_anywhere)
  seq_along(forest$is.ordered) %in% setdiff(columns, columns[!fits])
}

# For each column, its labels in the order of ranger's codes, or NULL for numbers.
ranger_levels <- function(forest) {
  levels <- forest[["covariate.levels"]]
  if (is.null(levels)) vector("list", length(forest$independent.variable.names)) else levels
}

# Each node's left (1) or right (2) child, or the child that takes missing values (3). 0 is none.
ranger_children <- function(forest, side) {
  of_tree <- function(ids) if (side <= length(ids)) ids[[side]] else numeric(length(ids[[1]]))
  unlist(lapply(forest$child.nodeIDs, of_tree))
}

ranger_splits <- function(forest, levels, is_split) {
  columns <- unlist(forest$split.varIDs) + 1
  values <- unlist(forest$split.values)
  counts <- lengths(levels)[columns]
  # The value of a split of an unordered factor has a bit for each level that goes right.
  by_subset <- is_split & !forest$is.ordered[columns]
  lefts <- rights <- vector("list", length(values))
  rights[by_subset] <- Map(set_bits, values[by_subset], counts[by_subset])

  missing_left <- ranger_children(forest, 3) != ranger_children(forest, 2)
  # Such a split reads a missing value as the first level. If NA is a level, it has its own code.
  missing_left[by_subset] <- values[by_subset] %% 2 == 0
  own_code <- vapply(levels, function(labels) match(NA, labels), 0L)[columns]
  goes_left <- ifelse(by_subset, !has_bit(values, own_code), own_code <= values)
  missing_left <- ifelse(is.na(own_code), missing_left, goes_left)
  c(
    list(
      nodes.column = columns - 1, nodes.missing_left = missing_left,
      # ranger's codes count from 1, and the core's from 0.
      nodes.threshold = values - (counts > 0),
      # A new label gets a code after the last. That is above any threshold, and its bit is not set.
      nodes.others_left = by_subset, nodes.unseen_left = by_subset
    ),
    described_sides("nodes.", lefts, rights)
  )
}

# Bits count from 1. A mask may have 53, which is too many for bitwAnd().
has_bit <- function(mask, bit) floor(mask / 2^(bit - 1)) %% 2 == 1

set_bits <- function(mask, count) which(has_bit(mask, seq_len(count)))

ranger_leaves <- function(forest, is_leaf) {
  values <- unlist(forest$split.values)[is_leaf]
  if (forest$treetype == "Regression") {
    return(list(leaves.value = values))
  }
  codes <- forest$class.values
  shares <- if (forest$treetype == "Classification") {
    # A leaf that votes has all of its share in one class.
    c(outer(codes, values, `==`))
  } else {
    unlist(unlist(forest$terminal.class.counts, recursive = FALSE)[is_leaf])
  }
  levels <- forest[["levels"]]
  classes <- if (is.null(levels)) codes else factor(levels[codes], levels)
  list(classes = classes, leaves.value = shares)
}
