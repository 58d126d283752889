# Charts of partial dependence.

plot_partial_dependence <- function(model, X = NULL, columns, points = NULL, output = NULL,
                                    main = NULL, colors = NULL, font_size = NULL, labels = NULL) {
  fitted <- fitted_state(model)
  found <- partial_means(model, X, columns, points)
  means <- shown_means(found$means, output, length(fitted$classes) == 2, ncol(found$grid))
  stem <- if (isTRUE(fitted$facts[["survival"]] == 1)) "mean risk" else "mean prediction"
  if (length(own_classes(fitted))) stem <- "mean probability"
  style <- plot_style(model, colors, font_size, labels)
  outputs <- style_names(style, colnames(means))
  title <- style_words(style, stem)
  if (length(outputs) == 1 && nzchar(outputs)) title <- paste(title, "of", short_labels(outputs))
  axes <- Map(dependence_axis, found$grid, names(found$grid), list(style))
  if (length(axes) == 1) {
    legend <- list(colours = style_colours(style, colnames(means)), labels = outputs)
    with_font(style, draw_series(axes[[1]], means, title, legend, main))
    return(invisible(model))
  }
  table <- matrix(means, ncol = length(axes[[2]]$values), byrow = TRUE)
  if (is.factor(axes[[1]]$values) && !is.factor(axes[[2]]$values)) {
    axes <- rev(axes)
    table <- t(table)
  }
  if (ncol(table) > if (is.factor(axes[[2]]$values)) most_series / 2 else 3) {
    scale <- if (style$colour_count) style_scale(style) else grDevices::hcl.colors(64, "viridis")
    colours <- grDevices::colorRampPalette(scale)(64)
    with_font(style, draw_heat_map(axes[[1]], axes[[2]], table, title, colours, main))
  } else {
    legend <- c(list(colours = style_colours(style, axes[[2]]$keys)), axes[[2]])
    with_font(style, draw_series(axes[[1]], table, title, legend, main))
  }
  invisible(model)
}

# The means to plot: of one output, or else of all that the plot has room for.
shown_means <- function(means, output, is_binary, columns) {
  names <- colnames(means)
  if (is.null(output) && is_binary) output <- names[[2]]
  if (is.null(output) && length(names) <= if (columns == 1) most_series else 1) {
    return(means)
  }
  if (!isTRUE(label_text(output) %in% names)) {
    refuse("output must say which of the model's outputs to draw: ", some_names(names))
  }
  means[, match(label_text(output), names), drop = FALSE]
}

# A column of the grid: its `values`, their own `keys` and the `labels` to show, and a `title`.
# Durations become numbers of a suitable unit.
dependence_axis <- function(values, name, style) {
  values <- values[!duplicated(values)] # In R 4.2, unique() drops the class of a duration.
  title <- short_labels(style_names(style, name))
  if (is_duration(values)) {
    seconds <- duration_seconds(values)
    unit <- style$ask("duration_unit", seconds = max(abs(seconds)))
    values <- seconds / unit$seconds
    title <- paste0(title, " (", unit$name, ")")
  }
  keys <- label_text(values)
  labels <- if (is.factor(values)) style_categories(style, name, keys) else keys
  list(values = values, keys = keys, labels = labels, title = title)
}

# A line for each column of `means`, or for categories a row of dots. `legend` has their `colours`
# and `labels`, and may have a `title`.
draw_series <- function(axis, means, title, legend, main) {
  x <- axis$values
  place <- legend_place(if (ncol(means) > 1) legend$labels, legend[["title"]])
  if (!is.factor(x)) {
    dashes <- series_dashes(ncol(means))
    with_chart(main, left = number_margin(means), right = place$right, bottom = place$bottom, {
      open_axes(x, c(means), axis$title, title)
      kind <- if (length(x) <= 10) "o" else "l"
      graphics::matlines(as.double(x), means, kind, dashes, 2, 20, legend$colours)
      draw_legend(place, col = legend$colours, lty = dashes, lwd = 2)
    })
    return()
  }
  levels <- short_labels(axis$labels)
  size <- label_size(levels, 0.35)
  rows <- -seq_along(x)
  marks <- rep_len(c(16, 15, 18, 17, 4), ncol(means))
  left <- label_lines(levels) * size + 2.5
  with_chart(main, left = left, right = place$right, bottom = place$bottom, {
    graphics::plot.window(range(means), c(min(rows) - 0.5, -0.5))
    graphics::abline(h = rows, col = "grey70", lty = 3)
    graphics::matpoints(means, rows, pch = marks, col = legend$colours, cex = 1.2)
    graphics::axis(1)
    name_rows(levels, size)
    finish_axes(title, axis$title)
    draw_legend(place, col = legend$colours, pch = marks)
  })
}

# `means` has a row for each value across, and a column for each value down.
draw_heat_map <- function(across, down, means, title, colours, main) {
  levels <- lapply(list(across, down), function(a) if (is.factor(a$values)) short_labels(a$labels))
  sizes <- vapply(levels, label_size, 0, share = 0.3)
  margins <- mapply(function(labels, size) label_lines(labels) * size + 2.5, levels, sizes)
  left <- if (is.null(levels[[2]])) number_margin(down$values) else margins[[2]]
  ends <- if (diff(range(means)) > 0) range(means) else means[[1]] + c(-0.5, 0.5)
  with_chart(main, left = left, right = number_margin(ends) + 2, bottom = max(4, margins[[1]]), {
    edges <- lapply(list(across$values, down$values), cell_edges)
    down_range <- if (is.null(levels[[2]])) range(edges[[2]]) else rev(range(edges[[2]]))
    graphics::plot.window(range(edges[[1]]), down_range, xaxs = "i", yaxs = "i")
    graphics::image(edges[[1]], edges[[2]], means, zlim = ends, col = colours, add = TRUE)
    for (side in 1:2) {
      if (is.null(levels[[side]])) {
        graphics::Axis(list(across, down)[[side]]$values, side = side)
      } else {
        labels <- levels[[side]]
        graphics::axis(
          side, seq_along(labels), labels, las = 2, cex.axis = sizes[[side]], gap.axis = -1
        )
      }
    }
    finish_axes(across$title, down$title, graphics::par("mar")[[1]])
    draw_colour_bar(ends, colours, title)
  })
}

# The borders of cells around ascending values, midway between neighbours.
cell_edges <- function(values) {
  values <- as.double(values)
  halves <- if (length(values) > 1) diff(values) / 2 else 0.5
  c(values[[1]] - halves[[1]], values + c(halves, halves[[length(halves)]])[seq_along(values)])
}

draw_colour_bar <- function(ends, colours, title) {
  corners <- graphics::par("usr")
  line <- graphics::xinch(graphics::par("csi"))
  height_of <- function(value) corners[[3]] + diff(corners[3:4]) * (value - ends[[1]]) / diff(ends)
  steps <- height_of(seq(ends[[1]], ends[[2]], length.out = length(colours) + 1))
  left <- corners[[2]] + 0.8 * line
  graphics::rect(
    left, steps[-length(steps)], left + line, steps[-1], col = colours, border = colours, xpd = NA
  )
  ticks <- Filter(function(value) value >= ends[[1]] && value <= ends[[2]], pretty(ends))
  graphics::axis(4, height_of(ticks), format(ticks), pos = left + line, lwd = 0, lwd.ticks = 1)
  graphics::mtext(title, 4, graphics::par("mar")[[4]] - 1.3, las = 0, cex = graphics::par("cex"))
}
