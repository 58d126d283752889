// The value that one cell of text stands for, the same in every locale.
#pragma once

#include "../support/record.hpp"

#include <string_view>

namespace vectorforge {

// The text without the space around it, which includes Unicode's spaces such as the no-break one.
std::string_view trimmed(std::string_view text);

// With A to Z in lower case. Other letters stay as they are.
std::string ascii_lower(std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Whether a cell is one of the ways in which people and programs write "no value", such as "NA",
// "?", "#DIV/0!" or nothing but space.
bool is_missing_marker(std::string_view cell);

// Those markers that are not blank, in lower case.
Texts missing_markers();

// How many of the cells are not missing markers.
size_t count_values(const Texts& cells);

// The functions below take trimmed text. The parsers return NaN unless all of it is one value.

// Digits, perhaps after a sign.
bool is_whole_number(std::string_view text);

// A whole number such as "02134", which is a code rather than a quantity.
bool has_leading_zero(std::string_view text);

// "12", "+1.5", "-1e-3" or "Inf".
double parse_plain_number(std::string_view text);

// 1 for "true" and 0 for "false", in any case. With `initials`, also for "T" and "F".
double parse_boolean(std::string_view text, bool initials);

// An ISO 8601 month, date or time, in seconds since 1970. A time without a zone is taken for UTC.
double parse_time(std::string_view text);

// Seconds, from "9:30", "09:30:15.5", pandas' "2 days 09:30:15" or ISO 8601's "P2DT9H30M15S".
double parse_duration(std::string_view text);

}  // namespace vectorforge
