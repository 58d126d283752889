# Arguments as the core's Record, which holds named arrays of numbers or of text.

# What is neither numbers nor text arrives as its description, for the core to reject by name.
as_array <- function(value, name) {
  if (is.null(value)) {
    return(NULL)
  }
  if (is.null(attributes(value)) && is_number_like(value)) {
    return(as.double(value))
  }
  if (is.list(value) && length(value) && all(lengths(value) == 1)) {
    value <- stats::setNames(unlist(value, use.names = FALSE), names(value))
  }
  array <- if (is_number_like(value) && !is_duration(value) && !is_labelled(value)) {
    as.double(read_column(c(value), name))
  } else if (is.character(value) || is.factor(value)) {
    as_utf8(as.character(value), name)
  } else {
    return(paste0("<", class(value)[[1]], ">"))
  }
  if (!is.null(names(value))) names(array) <- as_utf8(names(value), name)
  array
}

# From a named list. NULL is an absent entry, and the names of a vector are its keys.
as_record <- function(values) {
  for (k in seq_along(values)) {
    if (!is.null(values[[k]])) values[[k]] <- as_array(values[[k]], names(values)[[k]])
  }
  values
}

# The number of threads to ask for. NULL leaves the core at its default of at most 2.
as_jobs <- function(n_jobs) {
  as_array(if (is.null(n_jobs)) getOption("vectorforge.n_jobs") else n_jobs, "n_jobs")
}

# The seed itself, or for NULL one from R's generator.
resolve_seed <- function(seed) {
  if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed
}
