# Text as the core reads it, and messages.

# An error for the user. The call would only show this package's insides.
refuse <- function(...) {
  stop(..., call. = FALSE, domain = NA)
}

quoted <- function(text) {
  paste0('"', text, '"')
}

# Text in UTF-8, with NA as the empty text. Unmarked text that is valid UTF-8 is taken to be that,
# since it is what a UTF-8 file gives in any locale. `subject` is what an error calls the text.
as_utf8 <- function(text, subject) {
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

# A label as text, spelled as Python spells it and the same under any option or time zone.
label_text <- function(labels) {
  if (inherits(labels, "POSIXct")) {
    text <- format(labels, "%Y-%m-%d %H:%M:%S", tz = "UTC")
    micro <- round(as.double(labels) %% 1 * 1e6)
    text <- ifelse(micro > 0, sprintf("%s.%06.0f", text, micro), text)
    return(sub(" 00:00:00$", "", as.character(text)))
  }
  if (!is.numeric(labels)) {
    return(as.character(labels))
  }
  numbers <- as.double(read_column(labels, "y")) + 0 # -0 becomes 0
  whole <- which(numbers == floor(numbers))
  replace(sprintf("%.15g", numbers), whole, sprintf("%.0f", numbers[whole]))
}
