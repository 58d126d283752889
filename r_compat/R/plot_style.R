# The user's colours, text size and labels. The core checks them and applies the labels.

# `ask(question, ...)` asks the core, with those three arguments too.
plot_style <- function(model, colors, font_size, labels) {
  core <- fitted_state(model)$core
  colors <- hex_colours(colors)
  ask <- function(question, ...) {
    inspect(core, question, colors = colors, font_size = font_size, labels = labels, ...)
  }
  ask("palette") # A bad font size is refused before it is used.
  list(ask = ask, font_size = font_size, colour_count = length(colors))
}

hex_colours <- function(colors) {
  if (!length(colors)) {
    return(NULL)
  }
  hex <- function(colour) {
    channels <- tryCatch(grDevices::col2rgb(colour), error = function(error) NULL)
    if (length(channels) != 3 || is.na(colour)) {
      refuse("colors has ", deparse1(colour), ", which is not a colour that R knows")
    }
    tolower(grDevices::rgb(t(channels), maxColorValue = 255))
  }
  stats::setNames(vapply(as.list(colors), hex, ""), names(colors))
}

# A colour for each of the named series.
style_colours <- function(style, names = "") style$ask("palette", names = names)$colour

# The user's colours as the steps of a scale, which starts at white if there is one.
style_scale <- function(style) {
  steps <- style_colours(style, character(style$colour_count))
  if (length(steps) > 1) steps else c("white", steps)
}

# What to call columns, classes or outputs.
style_names <- function(style, names) style$ask("labels", names = names)$names

style_categories <- function(style, column, labels) {
  style$ask("labels", names = column, categories = labels)$categories
}

# The user's version of a chart's own words.
style_words <- function(style, ...) style$ask("labels", words = c(...))$words

# Runs `draw` with the style's size of text. Setting the margins makes R measure its lines anew.
with_font <- function(style, draw) {
  if (is.null(style$font_size)) {
    return(draw)
  }
  before <- graphics::par(cex = style$font_size / graphics::par("ps"), mar = graphics::par("mar"))
  on.exit(graphics::par(before))
  draw
}

# The unit of a survival model's times: the one given, or else that of a difftime in the fit.
survival_unit <- function(model, time_unit) {
  if (is.null(time_unit)) fitted_state(model)[["time_unit"]] else time_unit
}
