# What the charts share. They look as vectorforge_py/plots draws them.

most_series <- 12

# Lines differ in their dashes too, so that they can be told apart in grey.
series_dashes <- function(count) rep_len(c(1, 2, 4, 3), count)

# Users' labels, each on one short line.
short_labels <- function(labels) {
  labels <- gsub("\n", " ", as.character(labels), fixed = TRUE)
  long <- which(nchar(labels) > 40)
  ends <- substring(labels[long], nchar(labels[long]) - 16)
  labels[long] <- paste0(substr(labels[long], 1, 20), "...", ends)
  labels
}

# The first names, as an error lists them.
some_names <- function(names) {
  toString(c(quoted(utils::head(names, 12)), if (length(names) > 12) "..."))
}

# The margin lines that the widest of the labels takes.
label_lines <- function(labels) {
  max(0, graphics::strwidth(labels, "inches")) / (graphics::par("csi") * graphics::par("mex"))
}

# The `cex` at which labels take at most a share of the figure's width, and fit one above another.
label_size <- function(labels, share = 0.4) {
  inches <- graphics::par("fin")
  wide <- max(0, graphics::strwidth(labels, "inches")) / (share * inches[[1]])
  tall <- length(labels) * graphics::par("csi") / (0.8 * inches[[2]])
  1 / max(1, wide, tall)
}

# Runs `draw` on a new page with those margins, and then restores the device's settings.
with_chart <- function(main, draw, left = 4.5, right = 1, bottom = 4) {
  margins <- c(bottom, left, if (is.null(main)) 1 else 3, right)
  before <- graphics::par(mar = margins, las = 1, bty = "l", mgp = c(2.5, 0.7, 0), tcl = -0.35)
  on.exit(graphics::par(before))
  graphics::plot.new()
  force(draw)
  graphics::title(main)
}

# The left margin for the numbers of an axis over those values, and for its title.
number_margin <- function(values) label_lines(format(pretty(values))) + 2.5

# Starts an empty chart of numbers or dates. The vertical title clears the axis' numbers.
open_axes <- function(x, y, xlab, ylab, log = "") {
  graphics::plot.window(range(x), range(y), log)
  graphics::Axis(x, side = 1)
  graphics::Axis(y, side = 2)
  finish_axes(xlab, ylab)
}

# `below` is the margin that the lower axis takes, in lines.
finish_axes <- function(xlab, ylab, below = axis_lines) {
  graphics::box()
  margins <- graphics::par("mar")
  graphics::title(xlab = xlab, line = below - 1.5)
  graphics::title(ylab = ylab, line = margins[[2]] - 1.2)
}

# Names the rows of a chart, which lie at -1, -2 and so on.
name_rows <- function(labels, size) {
  graphics::axis(2, -seq_along(labels), labels, tick = FALSE, cex.axis = size, gap.axis = -1)
}
