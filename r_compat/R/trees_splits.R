# A model's nodes as a data frame.

# A table of splits with the names of its features and sides, and lists of its categories.
with_split_names <- function(fitted, table) {
  labels <- table$categories
  runs <- function(from, to) {
    lists <- vector("list", length(table$node))
    for (node in which(table$category_end > table$category_start)) {
      lists[[node]] <- labels[from[[node]] + seq_len(to[[node]] - from[[node]])]
    }
    lists
  }
  table$categories <- runs(table$category_start, table$category_middle)
  table$right_categories <- runs(table$category_middle, table$category_end)
  table[c("category_start", "category_middle", "category_end")] <- NULL

  table$feature <- inspect(fitted$core, "features")$feature[table$feature + 1]
  sides <- intersect(c("missing", "unseen", "below"), names(table))
  table[sides] <- lapply(table[sides], function(side) c("left", "right")[side + 1])
  whole <- intersect(c("tree", "node", "depth", "left", "right", "n"), names(table))
  table[whole] <- lapply(table[whole], as.integer)
  table
}

# What a booster's several scores stand for.
output_labels <- function(fitted) {
  Find(length, list(fitted$classes, fitted$facts$quantiles, fitted$facts$targets))
}

surrogates_frame <- function(fitted) {
  list2DF(with_split_names(fitted, inspect(fitted$core, "surrogates")))
}

# The core returns every column as numbers. This turns them into names, integers and labels.
splits_frame <- function(fitted, counts = TRUE) {
  table <- with_split_names(fitted, inspect(fitted$core, "splits", counts = counts))
  nodes <- length(table$node)
  if (fitted$facts$trees_have_classes) table$value <- fitted$classes[table$value + 1]
  if (length(table$value) > nodes) {
    values <- shape_like_y(matrix(table$value, nodes, byrow = TRUE), fitted)
    table$value <- NULL
    table[paste0("value_", fitted$facts$targets)] <- target_columns(values)
  }
  if (!is.null(table[["output"]])) table$output <- output_labels(fitted)[table$output + 1]
  weights <- table[["counts"]]
  names <- table[["count_name"]]
  table[c("counts", "count_name")] <- NULL
  table[names] <- lapply(seq_along(names), function(k) weights[(k - 1) * nodes + seq_len(nodes)])
  list2DF(table)
}

features_frame <- function(fitted) {
  table <- inspect(fitted$core, "features")
  frame <- data.frame(feature = table$feature, kind = table$kind)
  frame$columns <- unname(split(table$columns, rep(seq_along(table$count), table$count)))
  frame
}
