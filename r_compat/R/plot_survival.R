# The chart of survival curves.

plot_survival_curves <- function(model, X = NULL, times = NULL, offset = NULL, main = NULL,
                                 colors = NULL, font_size = NULL, labels = NULL, time_unit = NULL) {
  if (is.null(X)) {
    X <- training_frame(model, "a plot of survival", "X")
    offset <- if (is.null(offset)) X[["(offset)"]] else offset
  }
  fitted <- fitted_state(model)
  if (is.null(times)) {
    events <- c(0, inspect(fitted$core, "event_times")$time)
    times <- events[round(seq(1, length(events), length.out = 500))]
  }
  times <- sort(unique(times))
  curves <- t(predict_curves(model, X, times, offset))
  if (length(labels) && is.null(names(labels))) labels <- label_text(labels)
  style <- plot_style(model, colors, font_size, labels)
  legend <- style$ask(
    "curve_legend",
    rows = as.character(if (is.null(rownames(X))) seq_len(ncol(curves)) else rownames(X)),
    risks = predict_values(model, X, offset = offset),
    leaves = if (fitted$facts$type == "DecisionTree") predict_leaves(model, X),
    time_unit = survival_unit(model, time_unit)
  )
  is_thin <- length(legend$row) > most_series
  dashes <- if (is_thin) rep(1, length(legend$label)) else series_dashes(length(legend$label))
  colours <- if (is_thin) grDevices::adjustcolor(legend$colour, 0.4) else legend$colour
  with_font(style, {
    place <- legend_place(legend$label)
    with_chart(main, right = place$right, bottom = place$bottom, {
      open_axes(times, 0:1, legend$axes[[1]], legend$axes[[2]])
      graphics::matlines(
        times, curves[, legend$row + 1, drop = FALSE], "s", dashes[legend$entry + 1],
        if (is_thin) 0.8 else 2,
        col = colours[legend$entry + 1]
      )
      draw_legend(place, col = legend$colour, lty = dashes, lwd = 2)
    })
  })
  invisible(model)
}
