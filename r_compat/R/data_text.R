# Text as the core reads it, and messages.

# Raises an error for the user. It leaves out the call, which would name an internal function.
refuse <- function(...) {
  stop(..., call. = FALSE, domain = NA)
}

# The core calls this, and fold_labels(), by name.
warn <- function(message) {
  warning(message, call. = FALSE, domain = NA)
}

# Labels in a form in which case and Unicode composition make no difference.
fold_labels <- function(labels) {
  utf8::utf8_normalize(labels, map_case = TRUE)
}

quoted <- function(text) {
  paste0('"', text, '"')
}

# Text in UTF-8, with NA as the empty text. Unmarked text that is valid UTF-8 is taken to be that,
# since it is what a UTF-8 file gives in any locale. `subject` is its name in an error message.
as_utf8 <- function(text, subject) {
  if (.Call(core_is_ascii, text)) {
    return(text)
  }
  text[is.na(text)] <- ""
  latin1 <- Encoding(text) == "latin1"
  text[latin1] <- enc2utf8(text[latin1])
  native <- !validUTF8(text)
  if (any(native)) {
    text[native] <- iconv(text[native], "", "UTF-8")
    if (anyNA(text)) {
      refuse(subject, " has text that is not valid UTF-8; declare its encoding when you read it")
    }
  }
  if (length(text)) Encoding(text) <- "UTF-8"
  text
}

# Labels as text, the same as in Python and under any option or time zone. The core spells numbers,
# logicals and times, and gives the empty text for a missing one.
label_text <- function(labels) {
  spell <- function(type, values) .Call(core_spell_labels, type, list(values = as.double(values)))
  if (inherits(labels, "POSIXct")) {
    spell("time", labels)
  } else if (inherits(labels, "Date")) {
    spell("time", floor(unclass(labels)) * 86400)
  } else if (is.logical(labels)) {
    spell("boolean", labels)
  } else if (is.numeric(labels) && !is_duration(labels)) {
    spell("number", read_column(labels, "y"))
  } else {
    as.character(labels)
  }
}
