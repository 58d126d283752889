step <- rep(0:1, each = 4)

fit_tree <- function(X, y, ...) {
  DecisionTree$new(...)$fit(X, y)
}

bytes_of <- function(X, y, ...) {
  fit_tree(X, y, ...)$to_bytes()
}

# When the calling test file ends, detaches the packages that it attached, since their names could
# mask those that other files use.
local_search_path <- function(frame = parent.frame()) {
  before <- search()
  withr::defer(for (name in setdiff(search(), before)) detach(name, character.only = TRUE), frame)
}

mlbench_table <- function(name) {
  get(utils::data(list = name, package = "mlbench", envir = environment()))
}

# Numbers, a factor, text, a logical and dates, with gaps.
mixed_table <- function(rows = 300) {
  withr::local_seed(1)
  table <- data.frame(
    size = stats::rnorm(rows),
    count = sample(c(1:9, NA), rows, TRUE),
    colour = factor(sample(c("red", "green", "blue", NA), rows, TRUE), c("red", "green", "blue")),
    town = sample(c("K\u00f6ln", "Oslo", "\u65e5\u672c", "Bern"), rows, TRUE),
    flag = sample(c(TRUE, FALSE, NA), rows, TRUE),
    day = as.Date("2020-01-01") + sample(400, rows, TRUE)
  )
  table$y <- table$size + 2 * (table$colour %in% "green") + 3 * (table$town == "K\u00f6ln") +
    table$flag %in% TRUE + (table$day > as.Date("2020-07-01")) + 2 * is.na(table$count)
  table
}
