# A ranger forest, as import_model() describes it to the core.

describe_ranger <- function(fit) {
  check_ranger(fit)
  forest <- fit$forest
  names <- forest$independent.variable.names
  levels <- forest[["covariate.levels"]]
  levels <- if (is.null(levels)) vector("list", length(names)) else levels[names]
  child <- function(k) {
    unlist(lapply(forest$child.nodeIDs, function(ids) if (length(ids) < k) 0 * ids[[1]] else ids[[k]]))
  }
  left <- child(1)
  right <- child(2)
  is_split <- left > 0
  columns <- unlist(forest$split.varIDs)
  values <- unlist(forest$split.values)
  # Without node.stats, a forest does not keep the rows of its leaves.
  rows <- unlist(forest[["num.samples.nodes"]])
  rows <- if (is.null(rows)) rep(1, length(left)) else pmax(1, rows)

  # The split of an unordered factor has a bit for each level that goes right.
  by_subset <- is_split & !forest$is.ordered[columns + 1]
  none <- vector("list", length(left))
  rights <- replace(none, by_subset, Map(set_bits, values[by_subset], lengths(levels)[columns[by_subset] + 1]))
  c(
    list(from = "ranger", type = "RandomForest", trees.size = lengths(forest$split.values)),
    described_columns(names, levels, ifelse(forest$is.ordered, "ordered", "category")),
    list(
      nodes.left = ifelse(is_split, left, -1), nodes.right = right, nodes.column = columns,
      nodes.threshold = values, nodes.missing_left = child(3) != right,
      # A new label gets a code beyond the others.
      nodes.others_left = by_subset, nodes.unseen_left = by_subset,
      nodes.rows = rows, nodes.weight = rows
    ),
    described_sides("nodes.", none, rights),
    ranger_leaves(forest, values[!is_split], !is_split)
  )
}

check_ranger <- function(fit) {
  forest <- fit[["forest"]]
  if (is.null(forest)) refuse_import("it has no trees, from write.forest = FALSE")
  if (forest$treetype == "Survival") refuse_import("it is a survival forest")
  if (!is.null(forest[["dependent.varID"]])) refuse_import("it is from a ranger before 0.11.5")
  if (length(fit[["snp.data"]]) || length(forest[["snp.order"]])) refuse_import("it has SNP data")
}

set_bits <- function(mask, count) which(floor(mask / 2^(seq_len(count) - 1)) %% 2 == 1)

# The leaves of a forest that votes have all of their share in one class.
ranger_leaves <- function(forest, values, is_leaf) {
  if (forest$treetype == "Regression") {
    return(list(leaves.value = values))
  }
  codes <- forest$class.values
  shares <- if (forest$treetype == "Classification") {
    c(outer(codes, values, `==`))
  } else {
    unlist(unlist(forest$terminal.class.counts, recursive = FALSE)[is_leaf])
  }
  levels <- forest[["levels"]]
  list(classes = if (is.null(levels)) codes else factor(levels[codes], levels), leaves.value = shares)
}
