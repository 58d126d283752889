# Reading a confusion matrix.

confusion_stats <- function(cm) {
  if (is.data.frame(cm)) cm <- as.matrix(cm)
  arrays <- if (is.matrix(cm) && is.numeric(cm)) {
    list(
      counts = as.double(t(cm)), shape = dim(cm),
      row_labels = rownames(cm), column_labels = colnames(cm)
    )
  }
  stats <- .Call(core_confusion_stats, as_record(arrays))
  labels <- unname(if (is.null(rownames(cm))) colnames(cm) else rownames(cm))
  c(stats["accuracy"], lapply(stats[c("precision", "recall", "f1")], stats::setNames, labels))
}

plot_confusion_matrix <- function(cm, normalize = TRUE) {
  labels <- names(confusion_stats(cm)$recall) # This also checks cm.
  size <- nrow(cm)
  values <- matrix(as.double(as.matrix(cm)), size)
  if (is.null(labels)) {
    labels <- as.character(seq_len(size))
  } else {
    dimnames(values) <- list(labels, labels)
  }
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
