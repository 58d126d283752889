// Dates that are held as midnights in a zone, as R's as.POSIXct and pandas' tz_localize make them.
// East of Greenwich, such an instant falls on the day before in UTC.
#pragma once

#include "calendar.hpp"
#include "table.hpp"

namespace vectorforge {

inline bool is_utc_midnight(double time) {
  return std::floor(time / kSecondsInDay) * kSecondsInDay == time;
}

// The seconds by which the zone that ends `text` is ahead of UTC, if the text is a midnight there
// and not in UTC. `time` is the instant that it was read as.
std::optional<double> written_midnight_offset(std::string_view text, double time);

// Fills in the `midnights` of a column of text that has been parsed as times.
void find_midnights_in_text(Column& column);

// The seconds by which the clock on which `time` is a midnight is ahead of UTC, or NaN if it is
// none. A midnight of UTC gives 0.
double midnight_offset(const Column& column, double time);

// The largest of those offsets, or nothing unless every time is a midnight.
std::optional<double> largest_midnight_offset(const Column& column, size_t rows);

// Moves each midnight to where its date begins in UTC.
void read_midnights_as_dates(Column& column, size_t rows);

}  // namespace vectorforge
