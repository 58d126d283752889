# The panel of one term: steps, dots or a heat map. `scale` is what the panels share.

scale_ticks <- function(ends, count = 5) {
  Filter(function(at) at >= ends[[1]] && at <= ends[[2]], pretty(ends, count))
}

# Labels a side. R leaves out the labels that would overlap.
mark_slots <- function(side, axis, ...) {
  ticks <- c(axis$ticks, if (!is.null(axis$beyond)) mean(axis$beyond))
  labels <- c(short_labels(axis$labels), if (!is.null(axis$beyond)) "missing")
  if (!is.null(axis$beyond) && length(ticks) > 3) {
    is_along <- side == 1 && axis$is_steps
    inches <- if (is_along) graphics::strwidth(labels, "inches") else graphics::par("csi")
    needed <- (inches + utils::tail(inches, 1)) / 2 + is_along * graphics::par("csi") / 2
    apart <- (max(ticks) - ticks) / axis$beyond[[2]] * graphics::par("pin")[[side]]
    is_clear <- apart == 0 | apart > needed
    ticks <- ticks[is_clear]
    labels <- labels[is_clear]
  }
  graphics::axis(side, ticks, labels, gap.axis = 0.25, ...)
}

# The title of the lower or the left side, made smaller if the panel is too short for it.
title_side <- function(side, text) {
  size <- min(1, 0.8 * graphics::par("fin")[[side]] / graphics::strwidth(text, "inches"))
  line <- graphics::par("mar")[[side]] - if (side == 1) 1.7 else 1.2
  graphics::mtext(text, side, line, las = 0, cex = size * graphics::par("cex"))
}

# A step line in a band, over a histogram of the rows.
draw_steps <- function(cells, axis, scale) {
  shown <- cells[apply(axis$member, 2, which.max), ]
  rows <- slot_rows(axis, cells$rows)
  edges <- axis$edges
  count <- length(edges) - 1
  x <- rep(edges, each = 2)[-c(1, 2 * count + 2)]
  steps <- function(values) rep(values[seq_len(count)], each = 2)
  low <- shown$contribution - shown$spread
  high <- shown$contribution + shown$spread
  # Narrow intervals share a bar, since one of them alone would dwarf the rest.
  kept <- c(utils::head(which(!duplicated(round(edges * 25))), -1), count + 1)
  starts <- c(edges[utils::head(kept, -1)], axis$beyond[1])
  stops <- c(edges[kept[-1]], axis$beyond[2])
  density <- c(diff(c(0, cumsum(rows))[kept]), rows[-seq_len(count)]) / (stops - starts)
  strip <- 0.18 * diff(scale$ends)
  floor <- scale$ends[[1]] - strip
  with_chart(scale$main, left = max(number_margin(scale$ends), 4), bottom = 3.7, {
    graphics::plot.window(c(0, max(stops)), c(floor, scale$ends[[2]]), xaxs = "i", yaxs = "i")
    tops <- floor + 0.9 * strip * density / max(density)
    graphics::rect(starts, floor, stops, tops, col = "grey80", border = NA)
    tint <- grDevices::colorRampPalette(c("white", scale$colour))(5)[[2]]
    graphics::polygon(c(x, rev(x)), c(steps(low), rev(steps(high))), col = tint, border = NA)
    graphics::abline(h = 0, col = "grey60")
    graphics::lines(x, steps(shown$contribution), col = scale$colour, lwd = 2)
    if (!is.null(axis$beyond)) {
      at <- mean(axis$beyond)
      graphics::segments(at, low[[count + 1]], at, high[[count + 1]], col = scale$colour)
      graphics::points(at, shown$contribution[[count + 1]], pch = 16, col = scale$colour)
    }
    mark_slots(1, axis)
    graphics::axis(2, scale_ticks(scale$ends))
    graphics::axis(2, floor + strip / 4, "rows", tick = FALSE, col.axis = "grey40")
    graphics::box()
    title_side(1, short_labels(axis$title))
    title_side(2, scale$title)
  })
}

# A dot with whiskers for each cell, and its rows. Of too many, those that matter most.
draw_dots <- function(cells, axis, scale) {
  owners <- apply(axis$member, 2, which.max)
  labels <- split(c(axis$labels, "missing")[seq_along(owners)], match(owners, owners))
  shown <- cells[unique(owners), ]
  shown$label <- short_labels(vapply(labels, paste, "", collapse = ", "))
  most <- max(3, floor(graphics::par("fin")[[2]] / graphics::par("csi") - 5))
  title <- short_labels(axis$title)
  if (nrow(shown) > most) {
    title <- paste0(title, " (", most, " of ", nrow(shown), " groups)")
    shown <- shown[sort(order(-abs(shown$contribution) * shown$rows)[seq_len(most)]), ]
  }
  if (axis$kind %in% c("category", "text")) shown <- shown[order(-shown$contribution), ]
  places <- -seq_len(nrow(shown))
  value <- shown$contribution
  strip <- 0.3 * diff(scale$ends)
  wall <- scale$ends[[2]] + strip
  size <- label_size(shown$label, 0.35)
  with_chart(scale$main, left = label_lines(shown$label) * size + 2.5, bottom = 3.7, {
    graphics::plot.window(c(scale$ends[[1]], wall), range(places) + c(-0.5, 0.5), xaxs = "i")
    graphics::abline(v = 0, col = "grey60")
    graphics::segments(scale$ends[[1]], places, scale$ends[[2]], col = "grey85", lty = 3)
    graphics::segments(value - shown$spread, places, value + shown$spread, col = scale$colour)
    graphics::points(value, places, pch = 16, col = scale$colour)
    starts <- wall - 0.9 * strip * shown$rows / max(shown$rows)
    graphics::rect(starts, places - 0.35, wall, places + 0.35, col = "grey80", border = NA)
    graphics::text(wall, places, prettyNum(shown$rows, big.mark = ","), adj = 1, cex = 0.85)
    graphics::axis(1, scale_ticks(scale$ends - c(0, strip / 4), 3), gap.axis = 0.25)
    graphics::axis(1, wall - strip / 4, "rows", tick = FALSE, col.axis = "grey40")
    name_rows(shown$label, size)
    graphics::box()
    title_side(1, scale$title)
    title_side(2, title)
  })
}

# A heat map, which is grey where a cell has no rows.
draw_pair <- function(cells, axes, scale) {
  if (axes[[2]]$is_steps && !axes[[1]]$is_steps) axes <- rev(axes)
  table <- matrix(NA_real_, ncol(axes[[1]]$member), ncol(axes[[2]]$member))
  for (cell in which(cells$rows > 0)) {
    table[axes[[1]]$member[cell, ], axes[[2]]$member[cell, ]] <- cells$contribution[[cell]]
  }
  shade <- pmax(-1, pmin(1, table / scale$reach))
  fill <- scale$colours[round((shade + 1) / 2 * (length(scale$colours) - 1)) + 1]
  fill[is.na(fill)] <- "grey70"
  starts <- lapply(axes, function(axis) c(utils::head(axis$edges, -1), axis$beyond[1]))
  stops <- lapply(axes, function(axis) c(axis$edges[-1], axis$beyond[2]))
  texts <- lapply(axes, function(axis) {
    short_labels(c(axis$labels, if (!is.null(axis$beyond)) "missing"))
  })
  sizes <- vapply(texts, function(each) label_size(each[which.max(nchar(each))], 0.25), 0)
  margins <- vapply(texts, label_lines, 0) * sizes + 2.7
  is_turned <- !axes[[1]]$is_steps
  ends <- c(-1, 1) * scale$reach
  bottom <- if (is_turned) margins[[1]] else 3.7
  with_chart(scale$main, left = margins[[2]], right = number_margin(ends) + 2, bottom = bottom, {
    up <- c(0, max(stops[[2]]))
    graphics::plot.window(
      c(0, max(stops[[1]])), if (axes[[2]]$is_steps) up else rev(up), xaxs = "i", yaxs = "i"
    )
    graphics::rect(
      starts[[1]][row(table)], starts[[2]][col(table)], stops[[1]][row(table)],
      stops[[2]][col(table)], col = fill, border = fill, lwd = 0.5
    )
    mark_slots(1, axes[[1]], las = 1 + is_turned, cex.axis = sizes[[1]])
    mark_slots(2, axes[[2]], cex.axis = sizes[[2]])
    graphics::box()
    for (side in 1:2) title_side(side, short_labels(axes[[side]]$title))
    draw_colour_bar(ends, scale$colours, scale$title)
  })
}
