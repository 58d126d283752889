# The terms of an additive model, in a grid of panels.

plot_additive_terms <- function(model, terms = NULL, top = 12, output = NULL, main = NULL,
                                colors = NULL, font_size = NULL, labels = NULL) {
  fitted <- fitted_state(model)
  table <- terms_frame(fitted)
  style <- plot_style(model, colors, font_size, labels)
  texts <- c("values", "values2")
  table[texts] <- inspect(fitted$core, "terms", labels = labels)[texts]
  table$spread[is.na(table$spread)] <- 0
  score <- terms_of_output(table, fitted$core, output, style)
  shown <- chosen_terms(score$table, terms, top)
  scale <- term_scale(do.call(rbind, shown), score$title, style)
  if (length(shown) == 1) scale$main <- main
  features <- inspect(fitted$core, "features")
  kinds <- stats::setNames(features$kind, features$feature)
  columns <- inspect(fitted$core, "schema")$columns.kind
  kinds[seq_along(columns)] <- columns
  before <- options(scipen = max(3, getOption("scipen")))
  on.exit(options(before))
  with_panels(length(shown), main, style, for (cells in shown) {
    axis <- term_axis(cells, "", kinds, style)
    if (!is.na(cells$feature2[[1]])) {
      draw_pair(cells, list(axis, term_axis(cells, "2", kinds, style)), scale)
    } else if (axis$is_steps) {
      draw_steps(cells, axis, scale)
    } else {
      draw_dots(cells, axis, scale)
    }
  })
  invisible(model)
}

# The `table` of one score's cells, and a `title` that says what they add to.
terms_of_output <- function(table, core, output, style) {
  names <- inspect(core, "outputs")$output
  loss <- c(inspect(core, "parameters")[["loss"]], "")[[1]]
  is_binary <- loss == "log_loss" && is.null(table[["output"]])
  if (is_binary) names <- names[-1]
  name <- if (is.null(output)) names[[1]] else label_text(output)
  if (!isTRUE(name %in% names)) {
    if (length(names) == 1) refuse("output picks one of several scores, but this model has one")
    refuse("output must be one of ", some_names(names), ", but got ", deparse1(output))
  }
  if (length(names) > 1) table <- table[table$output == table$output[[match(name, names)]], ]
  shown <- short_labels(style_names(style, name))
  title <- switch(loss,
    log_loss = paste(if (is_binary) "log-odds of" else "score of", shown),
    poisson = , gamma = , tweedie = "log of the mean",
    if (nzchar(shown)) paste("quantile", shown) else "contribution"
  )
  if (inspect(core, "describe")$scorecard == 1) title <- "points"
  list(table = table, title = title)
}

# The cells of each term that is named, or else of the `top` ones.
chosen_terms <- function(table, terms, top) {
  if (!is.numeric(top) || !isTRUE(top >= 1 & top == round(top))) {
    refuse("top must be one whole number of at least 1")
  }
  table <- table[!is.na(table$feature), ]
  if (!nrow(table)) refuse("this model has no terms to draw, only an intercept")
  found <- unname(split(table, cumsum(!duplicated(table[c("term", "feature")]))))
  if (is.null(terms)) {
    effects <- vapply(found, function(cells) sum(abs(cells$contribution) * cells$rows), 0)
    return(found[utils::head(order(-effects), top)])
  }
  names <- vapply(found, function(cells) cells$term[[1]], "")
  if (!length(terms) || !all(terms %in% names)) {
    refuse("terms must be some of ", some_names(names), ", but got ", deparse1(terms))
  }
  found[match(terms, names)]
}

# What the panels share. Steps and dots lie between the `ends`, and heat maps within `reach` of 0.
term_scale <- function(cells, title, style) {
  cells <- cells[cells$rows > 0, ]
  single <- cells[is.na(cells$feature2), ]
  ends <- range(0, single$contribution - single$spread, single$contribution + single$spread)
  # A few extreme rows must not leave the rest of a heat map white.
  pairs <- cells[!is.na(cells$feature2), ]
  pairs <- pairs[order(abs(pairs$contribution)), ]
  sizes <- abs(pairs$contribution)
  is_extreme <- cumsum(as.double(pairs$rows)) >= 0.99 * sum(pairs$rows)
  reach <- max(0, utils::head(sizes[is_extreme], 1), sizes / 5)
  steps <- if (style$colour_count) style_scale(style) else c("#0072b2", "#d55e00")
  if (style$colour_count == 1) steps[[1]] <- "#0072b2"
  if (length(steps) == 2) steps <- append(steps, "white", 1)
  list(
    title = title, ends = ends + c(-1, 1) * if (diff(ends) > 0) 0.05 * diff(ends) else 1,
    reach = if (reach > 0) reach else 1, colour = style_colours(style),
    colours = grDevices::colorRampPalette(steps)(101)
  )
}

# Runs `draw` on a page of that many panels. One alone takes its place in the user's own layout.
with_panels <- function(count, main, style, draw) {
  if (count == 1) {
    return(with_font(style, draw))
  }
  across <- if (count == 4) 2 else min(count, 3)
  before <- graphics::par("mfrow", "cex", "mex", "oma", "mar")
  on.exit(graphics::par(before))
  graphics::par(mfrow = c(ceiling(count / across), across), oma = c(0, 0, 2 * !is.null(main), 0))
  lines <- graphics::par("fin") / graphics::par("cin")[[2]]
  graphics::par(cex = min(1, lines / c(20, 13)), mar = rep(0, 4))
  with_font(style, {
    if (any(graphics::par("fin") / graphics::par("csi") < c(13, 8))) {
      refuse(count, " terms do not fit on this device: use a smaller top or font_size")
    }
    force(draw)
    graphics::title(main, outer = TRUE)
  })
}
