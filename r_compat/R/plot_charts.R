# Charts of cross-validation, boosting's losses and importance.

plot_cv_table <- function(model, main = NULL, colors = NULL, font_size = NULL, labels = NULL) {
  table <- tree_cv_table(fitted_state(model))
  if (is.null(table)) {
    refuse('this plot needs a tree that was fitted with ccp_alpha = "cv" or "cv_min"')
  }
  style <- plot_style(model, colors, font_size, labels)
  colour <- style_colours(style)
  titles <- style_words(style, "leaves", "cross-validated error")
  band <- c(table$error - table$standard_error, rev(table$error + table$standard_error))
  is_long <- max(table$leaves) > 30
  chosen <- table[table$chosen, ]
  with_font(style, with_chart(main, left = number_margin(band), {
    graphics::plot.window(range(table$leaves), range(band), if (is_long) "x" else "")
    graphics::axis(1, Filter(function(at) at %% 1 == 0, graphics::axTicks(1)))
    graphics::axis(2)
    tint <- grDevices::colorRampPalette(c("white", colour))(6)[[2]]
    graphics::polygon(c(table$leaves, rev(table$leaves)), band, col = tint, border = NA)
    graphics::lines(
      table$leaves, table$error, if (is_long) "l" else "o", col = colour, pch = 20, lwd = 2
    )
    graphics::points(chosen$leaves, chosen$error, pch = 18, cex = 2, col = "black")
    label <- paste("chosen:", chosen$leaves, if (chosen$leaves == 1) "leaf" else "leaves")
    graphics::legend("topright", label, pch = 18, pt.cex = 2, col = "black", bty = "n")
    finish_axes(titles[[1]], titles[[2]])
  }))
  invisible(model)
}

plot_boosting_history <- function(model, main = NULL, colors = NULL, font_size = NULL,
                                  labels = NULL) {
  if (fitted_state(model)$facts$type != "GradientBoosting") refuse("only a booster has a history")
  history <- boosting_history(model)
  losses <- as.matrix(history[intersect(c("training", "validation"), names(history))])
  style <- plot_style(model, colors, font_size, labels)
  words <- style_words(style, "round", "mean loss", colnames(losses))
  colours <- style_colours(style, colnames(losses))
  dashes <- series_dashes(ncol(losses))
  with_font(style, with_chart(main, left = number_margin(losses), {
    open_axes(history$round, losses[is.finite(losses)], words[[1]], words[[2]])
    graphics::matlines(history$round, losses, col = colours, lty = dashes, lwd = 2)
    graphics::abline(v = model$rounds, col = "grey60", lty = 3)
    graphics::legend("top", words[-(1:2)], col = colours, lty = dashes, lwd = 2, bty = "n")
  }))
  invisible(model)
}

plot_tree_importance <- function(model, kind = "impurity", X = NULL, y = NULL, ..., top = 20,
                                 main = NULL, colors = NULL, font_size = NULL, labels = NULL,
                                 standard_error = identical(kind, "permutation")) {
  if (!is.numeric(top) || !isTRUE(top >= 1)) refuse("top must be one number of at least 1")
  style <- plot_style(model, colors, font_size, labels)
  table <- tree_importance(model, kind, X, y, ..., standard_error = standard_error)
  if (!standard_error) table <- data.frame(importance = table, standard_error = NA)
  shown <- utils::head(order(table$importance, decreasing = TRUE), top)
  values <- table$importance[shown]
  ends <- values + outer(table$standard_error[shown], c(-1, 1))
  names <- short_labels(style_names(style, fitted_state(model)$facts$columns[shown]))
  title <- style_words(
    style, if (kind == "permutation") "rise in loss when shuffled" else "share of the loss removed"
  )
  colour <- style_colours(style)
  rows <- -seq_along(shown)
  with_font(style, {
    size <- label_size(names)
    with_chart(main, left = label_lines(names) * size + 1.5, {
      graphics::plot.window(range(0, values, ends, na.rm = TRUE), c(min(rows) - 0.5, -0.5))
      graphics::rect(0, rows - 0.35, values, rows + 0.35, col = colour, border = NA)
      graphics::segments(ends[, 1], rows, ends[, 2], rows, col = "black")
      graphics::segments(c(ends), rows - 0.12, c(ends), rows + 0.12, col = "black")
      graphics::axis(1)
      name_rows(names, size)
      finish_axes(title, "")
    })
  })
  invisible(model)
}
