# Drawing a tree with base graphics. The core lays it out; this measures the text and paints.

# Lengths are in ems, so that one font size scales the whole drawing.
plot_ems <- list(row = 3.1, box = 2.7, gap = 1.6, padding = 0.6)
most_boxes <- 1023

plot_tree <- function(model, max_depth, tree, main) {
  boxes <- inspect(fitted_state(model)$core, "diagram", max_depth = max_depth, tree = tree)
  if (length(boxes$depth) > most_boxes) {
    refuse(length(boxes$depth), " boxes are too many to draw; lower max_depth")
  }
  before <- graphics::par(mar = c(0.3, 0.3, if (is.null(main)) 0.3 else 2.5, 0.3))
  on.exit(graphics::par(before))
  graphics::plot.new()
  layout <- fit_layout(boxes, graphics::par("pin"))
  paint_boxes(boxes, layout)
  graphics::title(main)
  invisible(model)
}

# The `cex` that gives text of that size, whatever the device and its panels.
cex_for <- function(points) {
  points / (graphics::par("ps") * graphics::par("cex"))
}

# Each box's `left`, `width` and `middle`, and the `size` of the whole, for text of that size.
lay_out <- function(boxes, points) {
  ems <- function(text, font) {
    graphics::strwidth(text, "inches", cex = cex_for(points), font = font) * 72 / points
  }
  needed <- pmax(ems(boxes$condition, 2), ems(boxes$outcome, 1)) + 2 * plot_ems$padding
  widths <- as.vector(tapply(needed, boxes$depth, max))
  lefts <- cumsum(widths + plot_ems$gap) - widths - plot_ems$gap
  list(
    left = lefts[boxes$depth + 1], width = widths[boxes$depth + 1],
    middle = (boxes$row + 0.5) * plot_ems$row, points = points,
    size = c(max(lefts + widths), (max(boxes$row) + 1) * plot_ems$row)
  )
}

# The layout with the largest text that fits in `inches`. Devices round font sizes to whole points
# and letters to whole pixels, so each size is measured and not scaled from another.
fit_layout <- function(boxes, inches) {
  for (points in 12:1) {
    layout <- lay_out(boxes, points)
    room <- inches * 72 / points
    if (all(layout$size <= room)) break
  }
  if (any(layout$size > room)) {
    refuse("the tree does not fit on this device; lower max_depth, or open a larger device")
  }
  # Spare room spreads the boxes out by up to a quarter. The rest of it is a margin.
  layout$room <- room
  stretch <- pmin(room / layout$size, 1.25)
  layout$left <- layout$left * stretch[[1]]
  layout$middle <- layout$middle * stretch[[2]]
  layout$size <- c(max(layout$left + layout$width), layout$size[[2]] * stretch[[2]])
  layout
}

box_fills <- function(hue, strength) {
  palette <- grDevices::palette.colors(palette = "Classic Tableau")
  colours <- t(grDevices::col2rgb(palette[ifelse(is.na(hue), 0, hue) %% 10 + 1])) / 255
  grDevices::rgb(1 - (1 - colours) * (0.06 + 0.5 * strength^ifelse(is.na(hue), 1, 2)))
}

# Draws the core's diagram, with the root on the left.
paint_boxes <- function(boxes, layout) {
  margin <- (layout$room - layout$size) / 2
  graphics::plot.window(
    c(0, layout$room[[1]]) - margin[[1]], c(layout$room[[2]], 0) - margin[[2]],
    xaxs = "i", yaxs = "i"
  )
  left <- layout$left
  right <- left + layout$width
  middle <- layout$middle

  child <- which(boxes$parent >= 0)
  parent <- boxes$parent[child] + 1
  bend <- (right[parent] + left[child]) / 2
  graphics::segments(
    c(right[parent], bend, bend), c(middle[parent], middle[parent], middle[child]),
    c(bend, bend, left[child]), c(middle[parent], middle[child], middle[child]),
    col = "grey50", lwd = 0.8
  )
  graphics::rect(
    left, middle - plot_ems$box / 2, right, middle + plot_ems$box / 2,
    col = box_fills(boxes$hue, boxes$strength), border = "grey50", lwd = 0.7, xpd = NA
  )
  write <- function(text, below, font) {
    graphics::text(
      left + plot_ems$padding, middle + below, text,
      adj = c(0, 0), cex = cex_for(layout$points), font = font, col = "black"
    )
  }
  write(boxes$condition, -0.25, 2)
  write(boxes$outcome, 0.95, 1)
}
