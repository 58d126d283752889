# `interaction_cst` in the form of the core's histogram/interactions.hpp.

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
