# Where the cells of an additive model's term lie along one of its features.

# The slots of a feature: intervals (`is_steps`) or groups of labels, and last any missing values.
# `member` says whether each cell (a row) takes each slot (a column). The slots' `edges` run from 0
# to 1, and missing values lie in `beyond`. `ticks` are places on that scale, with their `labels`.
term_axis <- function(cells, end, kinds, style) {
  of <- function(name) cells[[paste0(name, end)]]
  feature <- of("feature")[[1]]
  kind <- kinds[[feature]]
  cuts <- sort(unique(of("upper")[is.finite(of("upper"))]))
  calendar <- switch(kind,
    weekday = c("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), month = month.abb
  )
  axis <- list(
    kind = kind, title = style_names(style, feature), labels = calendar,
    is_steps = length(cuts) > 1 || !is.null(calendar)
  )
  if (all(is.na(of("upper")))) {
    axis[c("member", "labels")] <- label_groups(of("categories"), feature, style)
  } else {
    tops <- if (is.null(calendar)) c(cuts, Inf) else seq_along(calendar)
    axis$member <- outer(of("lower"), tops, "<") & outer(of("upper"), tops, ">=") &
      !is.na(of("upper"))
    if (!axis$is_steps) {
      narrowest <- apply(ifelse(axis$member, rowSums(axis$member), Inf), 2, which.min)
      axis$labels <- sub(", \\(missing\\)$", "", of("values")[narrowest])
    }
  }
  axis$edges <- seq(0, 1, length.out = ncol(axis$member) + 1)
  axis$ticks <- axis$edges[-1] - diff(axis$edges) / 2
  if (axis$is_steps && is.null(calendar)) {
    axis <- scaled_axis(axis, cuts, slot_rows(axis, cells$rows), style)
  }
  if (any(cells$rows[of("missing")] > 0)) {
    axis$beyond <- if (axis$is_steps) c(1.1, 1.18) else c(1, 1 + 1 / max(1, length(axis$labels)))
    axis$member <- cbind(axis$member, of("missing"))
  }
  axis
}

# The rows of each slot. A cell's are shared evenly among its slots.
slot_rows <- function(axis, rows) c((rows / pmax(1, rowSums(axis$member))) %*% axis$member)

# A slot for each set of labels that no cell tells apart, and its text.
label_groups <- function(categories, feature, style) {
  labels <- as.character(unlist(categories))
  owners <- split(rep(seq_along(categories), lengths(categories)), match(labels, labels))
  keys <- vapply(owners, toString, "")
  groups <- split(as.character(style_categories(style, feature, unique(labels))), match(keys, keys))
  member <- vapply(
    owners[!duplicated(keys)], `%in%`, logical(length(categories)), x = seq_along(categories)
  )
  list(matrix(member, length(categories)), unname(vapply(groups, group_text, "")))
}

group_text <- function(labels, letters = 22) {
  text <- paste(labels, collapse = ", ")
  more <- if (length(labels) > 1 && nchar(text) > letters) paste0(" +", length(labels) - 1) else ""
  if (nzchar(more)) text <- labels[[1]]
  room <- letters - nchar(more)
  clipped <- paste0(substr(text, 1, room - 11), "...", substring(text, nchar(text) - 7))
  paste0(if (nchar(text) > room) clipped else text, more)
}

# A linear scale, unless that crowds the rows. Then all intervals are equally wide.
scaled_axis <- function(axis, cuts, rows, style) {
  if (axis$kind == "duration") {
    unit <- style$ask("duration_unit", seconds = max(abs(cuts)))
    cuts <- cuts / unit$seconds
    axis$title <- paste0(axis$title, " (", unit$name, ")")
  }
  is_date <- axis$kind %in% c("date", "time")
  open_end <- max(0.06, 1 / length(rows))
  edges <- c(0, stats::approx(range(cuts), c(open_end, 1 - open_end), cuts)$y, 1)
  bulk <- stats::approx(c(0, cumsum(rows)) / sum(rows), edges, c(0.1, 0.9), ties = "ordered")$y
  place <- function(values, rule = 1) {
    stats::approx(cuts, axis$edges[seq_along(cuts) + 1], values, rule = rule)$y
  }
  if (diff(bulk) >= 0.35) {
    axis$edges <- edges
    values <- as.double(pretty(if (is_date) .POSIXct(range(cuts), "UTC") else range(cuts)))
    values <- values[!is.na(place(values))]
    # The cuts between whole numbers are halves.
    if (all(cuts %% 0.5 == 0)) values <- values[values %% 1 == 0]
    if (length(values) < 2) values <- range(cuts)
  } else {
    axis$title <- paste(axis$title, "(uneven scale)")
    values <- cuts[unique(round(seq(1, length(cuts), length.out = 5)))]
    roundest <- function(cut) {
      near <- c(signif(cut, 1:15), cut)
      near[which(abs(place(near) - place(cut)) < 0.03)[[1]]]
    }
    if (!is_date) values <- vapply(values, roundest, 0)
    if (is_date && min(diff(values)) > 10 * 86400) values <- ceiling(values / 86400) * 86400
  }
  axis$ticks <- place(values, 2)
  numbers <- trimws(formatC(values, digits = 10, format = "g"))
  axis$labels <- if (is_date) date_texts(values) else numbers
  axis
}

# Dates in UTC, without the parts that say nothing.
date_texts <- function(seconds) {
  texts <- format(.POSIXct(round(seconds), "UTC"), "%Y-%m-%d %H:%M:%S")
  for (end in c(":00", " 00:00", "-01", "-01")) {
    if (!all(endsWith(texts, end))) break
    texts <- substr(texts, 1, nchar(texts) - nchar(end))
  }
  texts
}
