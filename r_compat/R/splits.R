# A model's nodes as a data frame.

# The core returns every column as numbers. This turns them into names, integers and labels.
splits_frame <- function(fitted) {
  table <- inspect(fitted$core, "splits")

  starts <- table$category_start
  counts <- table$category_count
  table[c("category_start", "category_count")] <- NULL
  categories <- vector("list", length(counts))
  for (node in which(counts > 0)) {
    categories[[node]] <- table$categories[starts[[node]] + seq_len(counts[[node]])]
  }
  table$categories <- categories

  table$feature <- fitted$facts$columns[table$feature + 1]
  table$missing <- c("left", "right")[table$missing + 1]
  whole <- intersect(c("tree", "node", "depth", "left", "right", "n"), names(table))
  table[whole] <- lapply(table[whole], as.integer)
  if (fitted$facts$trees_have_classes) table$value <- fitted$classes[table$value + 1]
  if (length(table$value) > length(counts)) {
    values <- shape_like_y(matrix(table$value, length(counts), byrow = TRUE), fitted)
    table$value <- NULL
    table[paste0("value_", fitted$facts$targets)] <- target_columns(values)
  }
  list2DF(table)
}
