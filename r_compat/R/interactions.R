# `interaction_cst` to and from the form of the core's learners/boosting/interactions.hpp.

flat_groups <- function(groups) {
  is_group <- function(group) is.character(group) || is.numeric(group)
  if (!is.list(groups) || !all(vapply(groups, is_group, NA))) {
    refuse('interaction_cst must be a list of groups of columns, such as list(c("a", "b"), "c")')
  }
  flatten <- function(group) {
    positions <- if (is.character(group)) rep(Inf, length(group)) else ifelse(group < 1, Inf, group)
    keys <- if (is.character(group)) group else character(length(group))
    stats::setNames(c(positions - 1, -1), c(keys, ""))
  }
  unlist(lapply(unname(groups), flatten))
}

# By name if the columns have names.
stored_groups <- function(flat, facts) {
  columns <- if (facts$named == 1) facts$columns else seq_along(facts$columns)
  unname(split(columns[flat[flat >= 0] + 1], cumsum(flat < 0)[flat >= 0]))
}
