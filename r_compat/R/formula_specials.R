# The terms of a formula that are not predictors: offset(), cluster() and survival's others.

# Whether a term calls one of the functions with those `names`, with or without its `package`.
is_special <- function(term, names, package) {
  if (!is.call(term)) {
    return(FALSE)
  }
  called <- term[[1]]
  if (is_call_to(called, c("::", ":::"), 2) && called[[2]] == package) called <- called[[3]]
  is.name(called) && as.character(called) %in% names
}

is_offset_call <- function(term) is_special(term, "offset", "stats") && length(term) == 2

is_cluster_call <- function(term) is_special(term, "cluster", "survival") && length(term) == 2

# Adds the groups that the formula gives as cluster(id). `clusters` lists such calls by label.
with_cluster <- function(grouping, clusters, source, home) {
  if (!length(clusters)) {
    return(grouping)
  }
  if (length(clusters) > 1) refuse("a formula can have only one cluster()")
  if (!is.null(grouping[["groups"]])) {
    refuse("the formula has a cluster(), so leave out the argument groups")
  }
  groups <- clusters[[1]][[2]]
  grouping$written <- groups
  grouping$groups <- if (is.name(groups) && term_label(groups) %in% source$names) {
    term_label(groups)
  } else {
    inputs <- intersect(free_names(groups)$variables, source$names)
    evaluate(groups, input_values(inputs, source, home), home, names(clusters))
  }
  grouping
}

# What each of coxph's special terms asks for, and what to write in its place.
survival_specials <- local({
  frailty <- "a random effect; use cluster() to hold out whole groups, or the plain variable"
  penalty <- "penalised coefficients; use the plain variables"
  c(
    strata = "a baseline for each stratum; use the plain variable, or fit a model to each stratum",
    tt = "a predictor that changes with time; use the plain variable",
    frailty = frailty, frailty.gamma = frailty, frailty.gaussian = frailty, frailty.t = frailty,
    pspline = penalty, ridge = penalty
  )
})

# Refuses such a term among the `calls`, unless it calls a function that the user wrote. lme4's
# (1 | id) is refused too.
refuse_survival_specials <- function(calls, home) {
  for (term in Filter(is.call, calls)) {
    if (is_call_to(term, "|", 2) && is.numeric(term[[2]])) {
      refuse("the formula's (", term_label(term), ") asks for ", survival_specials[["frailty"]])
    }
    if (!is_special(term, names(survival_specials), "survival")) next
    name <- rev(all.names(term[[1]]))[[1]]
    found <- if (is.name(term[[1]])) get0(name, home, mode = "function")
    if (!is.null(found) && !isNamespace(environment(found))) next
    refuse(
      "the formula's ", term_label(term), " is not supported, since ", name, "() asks for ",
      survival_specials[[name]]
    )
  }
}
