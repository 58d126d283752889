# Turning categories into numbers.

LabelEncoder <- model_class(
  "LabelEncoder",
  contains = "ArrayModel",
  fields = list(map = function(value) view(!missing(value), state, label_map)),
  methods = list(
    fit = function(x, y = NULL) fit_labels(.self, x),
    transform = function(x) code_labels(.self, x),
    fit_transform = function(x, y = NULL) .self$fit(x)$transform(x),
    inverse_transform = function(x) decode_labels(.self, x)
  )
)

OneHotEncoder <- model_class(
  "OneHotEncoder",
  contains = "ArrayModel",
  fields = list(categories = function(value) view(!missing(value), state, stored_categories)),
  methods = list(
    fit = function(df, y = NULL) fit_indicators(.self, df),
    transform = function(df) make_indicators(.self, df),
    fit_transform = function(df, y = NULL) .self$fit(df)$transform(df)
  )
)

# Each column's values as the file knows them: text, times, logicals or numbers.
stored_categories <- function(state) {
  stored <- state$stored
  counts <- stored[["categories.count"]]
  columns <- Map(
    function(count, end, kind, is_boolean) {
      positions <- end - count + seq_len(count)
      values <- stored[["categories.value"]][positions]
      switch(kind,
        category = ,
        ordered = replace(stored[["categories.label"]][positions], is.na(values), NA),
        date = .Date(values / 86400),
        time = .POSIXct(values, "UTC"),
        if (is_boolean) as.logical(values) else values
      )
    },
    counts, cumsum(counts), stored[["columns.kind"]], stored[["categories.boolean"]]
  )
  stats::setNames(columns, stored[["columns.name"]])
}

label_table <- function(x, reader = NULL) read_table(list(x = read_vector(x, "x")), reader = reader)

fit_labels <- function(model, x) {
  labelled <- if (is_labelled(x)) read_table(list(x = x))$labelled
  x <- read_vector(x, "x")
  state <- learn_arrays("LabelEncoder", label_table(x), list(booleans = is.logical(x)))
  if (is.factor(x)) state$labelled <- labelled
  state$labels <- own_labels(x, state$found$example_rows + 1)
  finish_fit(model, state)
}

code_labels <- function(model, x) {
  state <- fitted_state(model)
  codes <- query_table(state$stored, label_table(x, array_reader(state)))[, 1]
  replace(codes, is.na(codes), NA_real_)
}

decode_labels <- function(model, x) {
  state <- fitted_state(model)
  labels <- if (is.null(state$labels)) stored_categories(state)[[1]] else state$labels
  codes <- read_vector(x, "x")
  positions <- match(codes, seq_along(labels) - 1)
  if (!all(is.na(codes) | (is.numeric(codes) & !is.na(positions)))) {
    refuse("x must hold codes from 0 to ", length(labels) - 1)
  }
  labels[positions]
}

label_map <- function(state) {
  labels <- state$stored[["categories.label"]]
  stats::setNames(as.list(seq_along(labels) - 1), labels)
}

fit_indicators <- function(model, df) {
  source <- open_table(df, "df")
  booleans <- vapply(seq_len(source$width), function(j) is.logical(source$column(j)), NA)
  finish_fit(model, learn_arrays("OneHotEncoder", read_table(df), list(booleans = booleans)))
}

make_indicators <- function(model, df) {
  state <- fitted_state(model)
  name_result(query_arrays(state, df), state, state$stored[["categories.output"]])
}
