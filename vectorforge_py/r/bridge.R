# The R side of the bridge. Values arrive as arguments, and are never pasted into code.

guarded <- function(name, arguments) {
  notes <- character()
  keep_note <- function(condition) {
    notes <<- c(notes, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
  }
  result <- tryCatch(
    list("value", withCallingHandlers(do.call(name, arguments, quote = TRUE), warning = keep_note)),
    error = function(condition) list("error", conditionMessage(condition)),
    interrupt = function(condition) list("interrupt", NULL)
  )
  c(result, list(notes))
}

pack_bytes <- function(bytes) readBin(c(bytes, raw(3)), "integer", ceiling(length(bytes) / 4))

decode_text <- function(bytes, count) {
  text <- readBin(bytes, "character", count)
  Encoding(text) <- "UTF-8"
  text
}

encode_text <- function(text) {
  text <- as.character(text)
  # In the C locale, enc2utf8 would spell unmarked UTF-8 as <c3><a4>.
  foreign <- Encoding(text) == "latin1" | l10n_info()[["Latin-1"]]
  text[foreign] <- enc2utf8(text[foreign])
  writeBin(text, raw(), useBytes = TRUE)
}

run_code <- function(code, values, names) {
  scope <- list2env(`names<-`(values, names), parent = globalenv())
  eval(parse(text = code, encoding = "UTF-8", keep.source = FALSE), scope)
}

cache_facts <- function() {
  c(tools::R_user_dir("vectorforge", "cache"), R.version.string, R.version$platform, R.home())
}

has_package <- function(name) nzchar(system.file(package = name))

attach_package <- function(folder) {
  library("vectorforge", lib.loc = c(folder, .libPaths()), warn.conflicts = FALSE)
}

is_exported <- function(name) name %in% getNamespaceExports("vectorforge")

is_model <- function(x) {
  isS4(x) && identical(attr(class(x), "package"), "vectorforge") &&
    vectorforge:::is_own(x, "Model")
}

new_model <- function(name, arguments) {
  do.call(getExportedValue("vectorforge", name)$new, as.list(arguments))
}

with_state <- function(model, fitted) {
  model$state <- fitted$state
  model
}

fit_model <- function(model, arguments) {
  names(arguments)[1] <- "" # models differ in what they call their table
  do.call(model$fit, arguments)
  model
}

restore_model <- function(bytes, settings, prototype) {
  model <- vectorforge::load_model(bytes)
  for (name in names(settings)) {
    if (name %in% names(vectorforge:::model_parameters(model))) model$field(name, settings[[name]])
  }
  if (!is.null(prototype)) {
    lapply(vectorforge:::last_steps(model), vectorforge:::set_label_prototype, prototype)
  }
  model
}

model_parts <- function(model, settings) {
  parameters <- vectorforge:::model_parameters(model)
  list(
    bytes = model$to_bytes(),
    settings = parameters[intersect(settings, names(parameters))],
    prototype = vectorforge:::label_prototype(vectorforge:::last_steps(model)[[1]])
  )
}

make_factor <- function(codes, levels, ordered) {
  structure(codes, levels = levels, class = c(if (ordered) "ordered", "factor"))
}

# Numbers or logicals with the declared order of a Categorical, which a factor would turn into text.
with_levels <- function(values, levels, ordered) {
  structure(values, levels = levels, ordered = ordered)
}

make_date <- function(seconds) .Date(seconds / 86400)

make_survival <- function(time, event) {
  structure(cbind(time = time, status = event), type = "right", class = "Surv")
}

make_sparse <- function(starts, rows, values, shape) {
  Matrix::sparseMatrix(i = rows, p = starts, x = values, dims = shape, index1 = FALSE)
}

make_frame <- function(columns, names, rows, row_names) {
  structure(
    columns,
    names = if (length(names) || !length(columns)) names,
    row.names = if (is.null(row_names)) .set_row_names(rows) else row_names,
    class = "data.frame"
  )
}

# A matrix or a table in one column of a data.frame becomes several columns.
flat_columns <- function(table) {
  if (all(vapply(table, function(column) length(dim(column)) < 2, NA))) {
    return(as.list(table))
  }
  parts <- lapply(as.list(table), function(column) {
    if (length(dim(column)) == 2) flat_columns(as.data.frame(column)) else list(column)
  })
  do.call(c, parts)
}

# lubridate's and haven's vectors as base R's, by those packages' own conversions.
base_vector <- function(x) {
  if (inherits(x, c("Period", "Duration", "Interval"))) {
    return(.difftime(lubridate::time_length(x, "second"), "secs"))
  }
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  codes <- haven::zap_labels(x)
  is_labelled <- is.na(codes) | codes %in% attr(x, "labels")
  if (all(is_labelled)) droplevels(replace(haven::as_factor(x), is.na(codes), NA)) else codes
}

# Splits a vector into its kind, its values as numbers, and its levels or time zone.
vector_parts <- function(x) {
  x <- base_vector(x)
  if (is.factor(x)) {
    known <- which(!is.na(levels(x)))
    list(if (is.ordered(x)) "ordered" else "factor", match(as.integer(x), known), levels(x)[known])
  } else if (is.character(x)) {
    distinct <- unique(x[!is.na(x)])
    list("character", match(x, distinct), distinct)
  } else if (inherits(x, "Date")) {
    list("time", as.double(x) * 86400, "GMT")
  } else if (inherits(x, "POSIXt")) {
    zone <- c(attr(x, "tzone"), "")[1]
    # A time without a zone is on the session's clock.
    if (zone == "" && format(Sys.time(), "%Z") != "UTC") {
      zone <- c(intersect(Sys.timezone(), setdiff(OlsonNames(), "GMT")), "")[1]
    }
    list("time", as.double(x), zone)
  } else if (inherits(x, "difftime")) {
    list("duration", as.double(x, units = "secs"), NULL)
  } else if (is.double(x)) {
    list(if (inherits(x, "integer64")) "integer64" else "double", as.vector(unclass(x)), NULL)
  } else if (is.integer(x) || is.logical(x)) {
    list(typeof(x), as.integer(x), NULL)
  } else {
    list(if (is.raw(x)) "raw" else "other", if (is.raw(x)) as.vector(x), NULL)
  }
}

# What from_r needs: the three parts above, then names, dimensions and row names.
describe <- function(x) {
  if (is_model(x)) {
    list("model", NULL, NULL, NULL, integer(), NULL)
  } else if (isS4(x) && methods::is(x, "sparseMatrix")) {
    x <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x)
    list("sparse", list(x@x, x@i, x@p), NULL, NULL, dim(x), NULL)
  } else if (inherits(x, "Surv")) {
    is_right <- identical(attr(x, "type"), "right")
    parts <- lapply(1:2, function(j) unname(unclass(x)[, j]))
    list(if (is_right) "survival" else "other", parts, NULL, NULL, integer(), NULL)
  } else if (is.data.frame(x)) {
    columns <- lapply(flat_columns(x), `names<-`, NULL)
    row_names <- if (.row_names_info(x) > 0) attr(x, "row.names")
    list("frame", unname(columns), NULL, names(columns), nrow(x), row_names)
  } else if (is.list(x) && !inherits(x, "POSIXlt")) {
    list("list", as.list(unclass(x)), NULL, names(x), integer(), NULL)
  } else if (is.matrix(x)) {
    c(vector_parts(x), list(colnames(x), dim(x), unname(rownames(x))))
  } else if (is.atomic(x) || inherits(x, "POSIXlt")) {
    c(vector_parts(x), list(names(x), as.integer(dim(x)), NULL))
  } else {
    list("other", NULL, NULL, NULL, integer(), NULL)
  }
}
