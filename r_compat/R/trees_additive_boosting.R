# A model that can be shown whole: a sum of small tables.

AdditiveBoosting <- model_class(
  "AdditiveBoosting",
  contains = "TreeModel",
  methods = list(
    initialize = function(pairs = "auto", mode = "auto", loss = NULL, quantile = NULL,
                          tweedie_power = 1.5, monotonic_cst = NULL, class_weight = NULL,
                          cost = NULL, learning_rate = 0.3, max_bins = 255, derive = "auto",
                          seed = 42, n_jobs = NULL) {
      initialize_model(.self, environment())
    },
    predict_proba = function(X, offset = NULL) predict_probabilities(.self, X, offset = offset),
    predict_raw = function(X, offset = NULL) predict_scores(.self, X, offset = offset),
    terms = function() terms_frame(fitted_state(.self)),
    plot_terms = function(...) plot_additive_terms(.self, ...),
    scorecard = function(points = 600, odds = 50, double = 20, good = NULL) {
      make_scorecard(.self, points, odds, double, good)
    },
    .type = function() "AdditiveBoosting"
  )
)

terms_frame <- function(fitted, ...) {
  table <- inspect(fitted$core, "terms", ...)
  features <- inspect(fitted$core, "features")$feature
  for (end in c("", "2")) {
    named <- function(name) paste0(name, end)
    counts <- table[[named("count")]]
    owners <- factor(rep(seq_along(counts), counts), seq_along(counts))
    labels <- unname(split(as.character(table[[named("categories")]]), owners))
    table[[named("categories")]] <- lapply(labels, function(each) if (length(each)) each)
    table[[named("count")]] <- NULL
    table[[named("feature")]] <- features[table[[named("feature")]] + 1]
    is.na(table[[named("values")]]) <- table[[named("values")]] == ""
    table[named(c("missing", "unseen"))] <- lapply(table[named(c("missing", "unseen"))], as.logical)
  }
  if (!is.null(table[["output"]])) table$output <- output_labels(fitted)[table$output + 1]
  table$rows <- as.integer(table$rows)
  list2DF(table)
}

make_scorecard <- function(model, points, odds, double, good) {
  fitted <- fitted_state(model)
  scale <- list(points = points, odds = odds, double = double)
  if (!is.null(good)) scale$good <- label_text(good)
  state <- new_fitted(.Call(core_scorecard, fitted$core, as_record(scale)))
  state$design <- fitted[["design"]]
  state$labelled <- fitted[["labelled"]]
  card <- AdditiveBoosting$new(0, "regression", n_jobs = model$n_jobs)
  set_fields(card, list(state = state))
  card
}
