# Writing a model out: as its file, with the user's metadata, or as SQL or C.

native_path <- function(path, subject) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) {
    refuse(subject, " must be the name of one file")
  }
  enc2native(path.expand(path))
}

save_model <- function(model, path, metadata = NULL) {
  path <- native_path(path, "path")
  bytes <- model$to_bytes()
  if (!is.null(metadata)) {
    is_text <- function(value) is.character(value) && length(value) == 1 && !is.na(value)
    if (!all(vapply(metadata, is_text, NA)) || length(names(metadata)) != length(metadata)) {
      refuse("metadata must be a named character vector, or a named list of single strings")
    }
    keys <- as_utf8(as.character(names(metadata)), "metadata")
    bytes <- .Call(core_with_metadata, bytes, keys, as_utf8(as.character(metadata), "metadata"))
  }
  .Call(core_write_atomically, path, bytes)
  warn_of_lost_terms(model)
  invisible(model)
}

# The metadata of the file that the model was loaded from, as a named vector, or else NULL.
model_metadata <- function(model) {
  if (is.null(model$state)) {
    return(NULL)
  }
  # A pipeline with a step of the user's own has no model file.
  pairs <- if (is_own(model, "Composite")) {
    model$state[["metadata"]]
  } else {
    .Call(core_stored_metadata, model$to_bytes())
  }
  if (length(pairs)) stats::setNames(pairs[[2]], pairs[[1]])
}

export_text <- function(model, target, ...) {
  arguments <- lapply(list(...), unname)
  text <- .Call(core_export_model, model$to_bytes(), target, as_record(arguments))$text
  warn_of_lost_terms(model)
  text
}
