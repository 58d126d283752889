// Dates and times in other spellings than ISO 8601, with English names. See formats.hpp.
#pragma once

#include "formats.hpp"

#include <string_view>

namespace vectorforge {

inline constexpr std::string_view kMonthNames[] = {"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
inline constexpr std::string_view kWeekdayNames[] = {"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday"};

// A year of two digits is one of the hundred from this one on.
inline constexpr int kFirstShortYear = 1950;

struct DateFormat {
  // `either` is day or month first, where every training cell was the same date in both.
  enum Order { day_first, month_first, year_first, either };

  // The name is a pattern, such as "DD/MM/YYYY", "Mon DD, YYYY hh:mm AM" or "DD-Mon-YY".
  static std::optional<DateFormat> named(const std::string& name);

  // The seconds since 1970 of a trimmed cell, or NaN if it has no single reading. A cell that shows
  // its own order, as "2008-08-01" and "1 Aug 2008" do, is read in any format.
  double read(std::string_view text) const;

  Order order;
  bool names_month, has_short_year;
};

// `labels` are trimmed, and none is a missing marker.
Readings date_readings(const std::vector<std::string_view>& labels);

// A trimmed cell's time with the day, the month and the year first, any of which may be NaN. There
// are none if it is no date.
Numbers possible_times(std::string_view text);

// From 1, for a month's name or at least three letters of it, in any case. 0 for any other word.
int month_named(std::string_view word);

}  // namespace vectorforge
