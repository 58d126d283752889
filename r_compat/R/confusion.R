# Reading a confusion matrix.

# The counts, with their classes (if they are named) on both sides.
read_counts <- function(cm) {
  if (is.data.frame(cm)) cm <- as.matrix(cm)
  square <- is.matrix(cm) && is.numeric(cm) && nrow(cm) == ncol(cm)
  if (!square || !all(is.finite(cm) & cm >= 0) || !any(cm > 0)) {
    refuse("cm must be a square matrix of counts, which are not all 0")
  }
  labels <- unique(Filter(length, unname(dimnames(cm))))
  if (length(labels) > 1) refuse("cm must have the same classes in its rows as in its columns")
  matrix(as.double(cm), nrow(cm), dimnames = rep(labels, 2))
}

confusion_stats <- function(cm) {
  counts <- read_counts(cm)
  scores <- class_scores(diag(counts), rowSums(counts), colSums(counts))
  c(list(accuracy = sum(diag(counts)) / sum(counts)), scores)
}

plot_confusion_matrix <- function(cm, normalize = TRUE) {
  values <- read_counts(cm)
  size <- nrow(values)
  labels <- if (is.null(rownames(values))) as.character(seq_len(size)) else rownames(values)
  if (normalize) values <- values / ifelse(rowSums(values) > 0, rowSums(values), 1)
  top <- if (normalize) 1 else max(values)

  scale <- min(1, 20 / size)
  widest <- max(graphics::strwidth(labels, "inches", cex = scale))
  crowded <- widest * size > 0.6 * graphics::par("fin")[[1]]
  room <- min(widest / graphics::par("csi"), 12)
  margins <- c(if (crowded) room else 1, room, -2, -2) + 3
  before <- graphics::par(mar = margins)
  on.exit(graphics::par(before))

  edges <- 0:size + 0.5
  graphics::image(
    edges, edges, t(values),
    zlim = c(0, top), ylim = rev(range(edges)), axes = FALSE, xlab = "", ylab = "",
    col = grDevices::hcl.colors(100, "Blues 3", rev = TRUE)
  )
  graphics::text(
    col(values), row(values), sprintf(if (normalize) "%.2f" else "%.15g", values),
    col = ifelse(values > 0.55 * top, "white", "black"), cex = min(1, 10 / size)
  )
  graphics::mtext(labels, 1, 0.5, at = seq_len(size), las = if (crowded) 2 else 1, cex = scale)
  graphics::mtext(labels, 2, 0.5, at = seq_len(size), las = 1, cex = scale)
  graphics::mtext(c("Predicted", "Actual"), 1:2, margins[1:2] - 1.5)
  graphics::box()
  invisible(values)
}
