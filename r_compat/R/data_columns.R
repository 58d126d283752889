# One column of any supported type, as numbers, times, durations, text or categories.
#
# Numbers stay a double, integer or logical vector, which the core reads without a copy. The others
# become a list of `values` and a `kind`. The values of text and categories are positions in the
# list's `levels`. The core decides what plain text holds.

category_column <- function(codes, levels, subject, kind = "category") {
  list(values = codes, kind = kind, levels = as_utf8(as.character(levels), subject))
}

# Converts a column. `subject` is its name in an error message.
read_column <- function(values, subject) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  check_plain_vector(values, subject)
  if (is_labelled(values)) {
    labelled_column(values, subject)
  } else if (is.character(values)) {
    coded <- .Call(core_code_text, values)
    category_column(coded$values, coded$levels, subject, "text")
  } else if (!is.object(values)) {
    values
  } else if (is.factor(values)) {
    kind <- if (is.ordered(values)) "ordered" else "category"
    category_column(values, levels(values), subject, kind)
  } else if (inherits(values, "Date")) {
    list(values = unclass(values) * 86400, kind = "time")
  } else if (inherits(values, "POSIXct")) {
    c(list(values = values, kind = "time"), zoned_midnights(values))
  } else if (is_duration(values)) {
    list(values = duration_seconds(values), kind = "duration")
  } else if (inherits(values, "integer64")) {
    .Call(core_integer64_as_double, values)
  } else {
    values
  }
}

# The midnights of the times' zone around them, and the seconds by which it is then ahead of UTC.
# Converting the days is much quicker than converting the times.
zoned_midnights <- function(times) {
  zone <- c(attr(times, "tzone"), "")[[1]]
  if (zone %in% c("UTC", "GMT")) {
    return(NULL)
  }
  seconds <- as.double(times)
  days <- unique(floor(seconds[which(seconds == floor(seconds) & abs(seconds) < 1e12)] / 86400))
  days <- union(days, days + 1)
  clocks <- as.POSIXlt(.POSIXct(days * 86400, "UTC"))
  clocks$isdst[] <- -1L
  clocks$zone <- clocks$gmtoff <- NULL
  midnights <- as.POSIXct(clocks, tz = zone)
  # Where summer time begins at midnight, that day has none.
  found <- which(as.POSIXlt(midnights)$hour == 0)
  midnights <- as.double(midnights)[found]
  list(midnights = midnights, offsets = days[found] * 86400 - midnights)
}

# Base R's difftime, lubridate's three classes, and data.table's time of day.
is_duration <- function(values) {
  inherits(values, c("difftime", "Period", "Duration", "Interval", "ITime"))
}

duration_seconds <- function(values) {
  if (inherits(values, "difftime")) {
    return(as.double(values, units = "secs"))
  }
  seconds <- as.double(unclass(values))
  # A Period has a slot for each larger unit. As in lubridate, a year is 365.25 days.
  units <- c(minute = 60, hour = 3600, day = 86400, month = 2629800, year = 31557600)
  for (unit in intersect(names(units), names(attributes(values)))) {
    seconds <- seconds + units[[unit]] * attr(values, unit)
  }
  seconds
}

# A matrix of one column, which is what scale() leaves in a data frame, counts as a vector.
check_plain_vector <- function(values, subject) {
  if (is.data.frame(values) || prod(dim(values)[-1]) != 1) {
    refuse(subject, " is a matrix or a table itself; give each of its columns separately")
  }
  switch(typeof(values),
    double = ,
    integer = ,
    logical = ,
    character = NULL,
    list = refuse(subject, " is a list; it must hold one number, date or text in each cell"),
    refuse(subject, " holds ", typeof(values), " values; convert it to numbers, dates or text")
  )
}
