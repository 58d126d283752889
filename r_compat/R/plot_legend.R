# A legend outside the axes, where it hides nothing.

narrowest_chart_inches <- 3.3
# In margin lines: an entry's line and its padding, and the numbers and the title of an axis.
handle_lines <- 4
axis_lines <- 4

# Where a legend goes: beside the axes, or below them if that would leave too narrow a chart.
# `right` and `bottom` are the margins that it needs. Without labels there is no legend.
legend_place <- function(labels, title = NULL) {
  if (!length(labels)) {
    return(list(right = 1, bottom = axis_lines))
  }
  line <- graphics::par("csi") * graphics::par("mex")
  inches <- graphics::par("fin")
  needed <- label_lines(c(labels, title)) + handle_lines
  if (max(nchar(labels)) <= 40 && inches[[1]] - needed * line >= narrowest_chart_inches) {
    return(list(labels = labels, title = title, right = needed, bottom = axis_lines))
  }
  room <- inches[[1]] / line - 2
  lines <- lapply(labels, wrapped_label, room - handle_lines)
  columns <- max(1, floor(room / needed))
  rows <- length(title) + ceiling(sum(lengths(lines)) / columns)
  # A long legend shrinks, so that it leaves the chart half of the height.
  size <- min(1, 0.45 * inches[[2]] / line / (rows + 1))
  entry <- rep(seq_along(lines), lengths(lines))
  list(
    labels = unlist(lines), title = title, right = 1, bottom = axis_lines + (rows + 0.8) * size,
    columns = columns, size = size, entry = replace(entry, duplicated(entry), NA)
  )
}

# A label in lines of at most `room` margin lines. It breaks first between a leaf's conditions.
wrapped_label <- function(label, room) {
  if (label_lines(label) <= room) {
    return(label)
  }
  letters <- max(12, 0.92 * nchar(label) * room / label_lines(label))
  strwrap(strsplit(label, "(?<=;) ", perl = TRUE)[[1]], letters)
}

# `...` are the looks of the entries, as legend() takes them.
draw_legend <- function(place, ...) {
  if (is.null(place[["labels"]])) {
    return()
  }
  looks <- list(...)
  where <- as.list(graphics::par("usr")[c(2, 4)])
  if (!is.null(place[["entry"]])) {
    # The further lines of a wrapped label are entries without a mark.
    looks <- lapply(looks, function(look) rep_len(look, length(place$entry))[place$entry])
    line <- graphics::par("csi") * graphics::par("mex")
    where <- list(
      graphics::grconvertX(0, "nfc") + graphics::xinch(line),
      graphics::par("usr")[[3]] - graphics::yinch((axis_lines - 0.5) * line),
      ncol = place$columns, cex = place$size
    )
  }
  fixed <- list(legend = place$labels, title = place$title, title.adj = 0.1, bty = "n", xpd = NA)
  do.call(graphics::legend, c(where, fixed, looks))
}
