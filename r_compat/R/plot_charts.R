# Charts of cross-validation, boosting's losses, importance and survival.

plot_cv_table <- function(model, main = NULL) {
  table <- tree_cv_table(fitted_state(model))
  if (is.null(table)) {
    refuse('this plot needs a tree that was fitted with ccp_alpha = "cv" or "cv_min"')
  }
  palette <- plot_palette(model)
  band <- c(table$error - table$standard_error, rev(table$error + table$standard_error))
  is_long <- max(table$leaves) > 30
  chosen <- table[table$chosen, ]
  with_chart(main, left = number_margin(band), {
    graphics::plot.window(range(table$leaves), range(band), if (is_long) "x" else "")
    graphics::axis(1, Filter(function(at) at %% 1 == 0, graphics::axTicks(1)))
    graphics::axis(2)
    tint <- grDevices::colorRampPalette(c("white", palette[[1]]))(6)[[2]]
    graphics::polygon(c(table$leaves, rev(table$leaves)), band, col = tint, border = NA)
    graphics::lines(
      table$leaves, table$error, if (is_long) "l" else "o", col = palette[[1]], pch = 20, lwd = 2
    )
    graphics::points(chosen$leaves, chosen$error, pch = 18, cex = 2, col = palette[[6]])
    label <- paste("chosen:", chosen$leaves, if (chosen$leaves == 1) "leaf" else "leaves")
    graphics::legend("topright", label, pch = 18, pt.cex = 2, col = palette[[6]], bty = "n")
    finish_axes("leaves", "cross-validated error")
  })
  invisible(model)
}

plot_boosting_history <- function(model, main = NULL) {
  if (fitted_state(model)$facts$type != "GradientBoosting") refuse("only a booster has a history")
  history <- boosting_history(model)
  losses <- as.matrix(history[intersect(c("training", "validation"), names(history))])
  style <- series_style(ncol(losses), plot_palette(model))
  with_chart(main, left = number_margin(losses), {
    open_axes(history$round, losses[is.finite(losses)], "round", "mean loss")
    graphics::matlines(history$round, losses, col = style$col, lty = style$lty, lwd = 2)
    graphics::abline(v = model$rounds, col = "grey60", lty = 3)
    graphics::legend("top", colnames(losses), col = style$col, lty = style$lty, lwd = 2, bty = "n")
  })
  invisible(model)
}

plot_tree_importance <- function(model, kind = "impurity", X = NULL, y = NULL, ..., top = 20,
                                 main = NULL) {
  if (!is.numeric(top) || !isTRUE(top >= 1)) refuse("top must be one number of at least 1")
  shown <- utils::head(sort(tree_importance(model, kind, X, y, ...), decreasing = TRUE), top)
  labels <- short_labels(names(shown))
  size <- label_size(labels)
  rows <- -seq_along(shown)
  with_chart(main, left = label_lines(labels) * size + 1.5, {
    graphics::plot.window(range(0, shown), c(min(rows) - 0.5, -0.5))
    graphics::rect(0, rows - 0.35, shown, rows + 0.35, col = plot_palette(model)[[1]], border = NA)
    graphics::axis(1)
    name_rows(labels, size)
    finish_axes(
      if (kind == "permutation") "rise in loss when shuffled" else "share of the loss removed", ""
    )
  })
  invisible(model)
}

plot_survival_curves <- function(model, X = NULL, times = NULL, offset = NULL, main = NULL) {
  if (is.null(X)) {
    X <- training_frame(model, "a plot of survival", "X")
    offset <- if (is.null(offset)) X[["(offset)"]] else offset
  }
  if (is.null(times)) {
    events <- c(0, inspect(fitted_state(model)$core, "event_times")$time)
    times <- events[round(seq(1, length(events), length.out = 500))]
  }
  times <- sort(unique(times))
  curves <- t(predict_curves(model, X, times, offset))
  labels <- short_labels(if (is.null(rownames(X))) seq_len(ncol(curves)) else rownames(X))
  has_legend <- length(labels) <= most_series
  palette <- plot_palette(model)
  style <- series_style(length(labels), palette)
  if (!has_legend) style <- list(col = grDevices::adjustcolor(palette[[1]], 0.3), lty = 1)
  with_chart(main, right = if (has_legend) legend_margin(labels) else 1, {
    open_axes(times, 0:1, "time", "probability of survival")
    graphics::matlines(times, curves, "s", style$lty, if (has_legend) 2 else 0.8, col = style$col)
    if (has_legend) side_legend(labels, col = style$col, lty = style$lty, lwd = 2)
  })
  invisible(model)
}
