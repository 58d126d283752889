# Drawing a tree with base graphics. The core lays it out; this measures the text and paints.

largest_points <- 12
# The core reshapes a drawing only if its text would be smaller than this.
usual_points <- 9

plot_tree <- function(model, max_depth, tree, main, digits = NULL, layout = "auto", colors = NULL,
                      font_size = NULL, labels = NULL, time_unit = NULL) {
  style <- plot_style(model, colors, font_size, labels)
  diagram <- function(...) {
    style$ask(
      "diagram",
      max_depth = max_depth, tree = tree, digits = digits, layout = layout,
      time_unit = survival_unit(model, time_unit), ...
    )
  }
  diagram() # Any refusal comes before a page is started.
  before <- graphics::par(mar = c(0.3, 0.3, if (is.null(main)) 0.3 else 2.5, 0.3))
  on.exit(graphics::par(before))
  graphics::plot.new()
  paint_scene(fit_scene(diagram, graphics::par("pin"), font_size))
  graphics::title(main)
  invisible(model)
}

# The `cex` that gives text of that size, whatever the device and its panels.
cex_for <- function(points) {
  points / (graphics::par("ps") * graphics::par("cex"))
}

# The width of each of a scene's texts at that size, in ems.
text_widths <- function(scene, points) {
  widths <- numeric(length(scene$text.string))
  for (font in 1:2) {
    own <- scene$text.is_bold == font - 1
    widths[own] <- graphics::strwidth(scene$text.string[own], "inches", cex_for(points), font)
  }
  widths * 72 / points
}

# The widths of the printable ASCII characters, in plain and then in bold.
letter_widths <- function(points) {
  letters <- intToUtf8(32:126, multiple = TRUE)
  text_widths(list(text.string = rep(letters, 2), text.is_bold = rep(0:1, each = 95)), points)
}

# The core's scene at `font_size`, or else with the largest text that fits in `inches`, with its
# `points` and the `room` in ems. Devices round font sizes and letters to whole pixels, so each size
# is measured and not scaled from another.
fit_scene <- function(diagram, inches, font_size = NULL) {
  usual <- if (is.null(font_size)) usual_points else font_size
  letters <- letter_widths(usual)
  ask <- function(...) diagram(room = inches * 72 / usual, letters = letters, ...)
  draft <- ask()
  tallest <- floor(min(largest_points, inches[[2]] * 72 / draft$size[[2]] + 1))
  for (points in if (is.null(font_size)) rev(seq_len(2 * tallest)[-1]) / 2 else font_size) {
    scene <- ask(widths = text_widths(draft, points))
    room <- inches * 72 / points
    if (all(scene$size <= room)) {
      return(c(scene, list(points = points, room = room)))
    }
  }
  refuse("the tree does not fit on this device; lower max_depth, or open a larger device")
}

paint_scene <- function(scene) {
  # Spare room spreads the drawing out by up to a quarter. The rest of it is a margin.
  view <- pmax(scene$size, scene$room / c(1.05, 1.25))
  low <- (scene$size - view) / 2
  high <- low + view
  graphics::plot.window(c(low[[1]], high[[1]]), c(high[[2]], low[[2]]), xaxs = "i", yaxs = "i")
  graphics::segments(
    scene$line.x0, scene$line.y0, scene$line.x1, scene$line.y1,
    col = "grey45", lwd = 0.9, lty = ifelse(scene$line.is_dotted == 1, 3, 1)
  )
  graphics::rect(
    scene$rect.left, scene$rect.top, scene$rect.left + scene$rect.width,
    scene$rect.top + scene$rect.height,
    col = scene$rect.fill, lwd = ifelse(scene$rect.is_root == 1, 1.9, 0.8),
    border = c(NA, "grey45", "black")[1 + scene$rect.is_box + scene$rect.is_root]
  )
  for (align in unique(scene$text.align)) {
    own <- scene$text.align == align
    graphics::text(
      scene$text.x[own], scene$text.y[own], scene$text.string[own],
      adj = c(align, 0), cex = cex_for(scene$points), font = scene$text.is_bold[own] + 1,
      col = "black"
    )
  }
}
