# A model's nodes as a data frame.

# The core returns every column as numbers. This turns them into names, integers and labels.
splits_frame <- function(fitted) {
  table <- inspect(fitted$core, "splits")

  counts <- table$category_count
  table$category_count <- NULL
  categories <- vector("list", length(counts))
  categories[counts > 0] <- split(table$categories, rep(seq_along(counts), counts))
  table$categories <- categories

  table$feature <- fitted$facts$columns[table$feature + 1]
  table$missing <- c("left", "right")[table$missing + 1]
  whole <- intersect(c("tree", "node", "depth", "left", "right", "n"), names(table))
  table[whole] <- lapply(table[whole], as.integer)
  if (fitted$facts$trees_have_classes) table$value <- fitted$classes[table$value + 1]
  list2DF(table)
}
