// Times, names and counts as text, the same in every locale.
#pragma once

#include "decimal.hpp"

namespace vectorforge {

// Seconds since 1970 as the UTC date that holds them, or as the date and time.
std::string format_date(double seconds);
std::string format_time(double seconds);

// The seconds since 1970 at which a UTC date begins, or NaN if the calendar has no such date.
double seconds_of_date(double year, double month, double day);

// In quotes and on one line, for messages and rules.
std::string quoted(const std::string& text);

// Returns the text unchanged if it cannot be misread in a rule, and otherwise quoted.
std::string quoted_if_needed(const std::string& text);

std::string join(const std::vector<std::string>& parts, const std::string& separator);

// "row 3 (counting from 1)", for the row at position 2.
std::string row_name(size_t row);

// "1 row", "2 rows".
std::string counted(size_t count, const std::string& one, const std::string& many);

// Well-formed UTF-8 without a NUL, which is what both hosts can hold as text.
bool is_valid_text(const std::string& text);

}  // namespace vectorforge
