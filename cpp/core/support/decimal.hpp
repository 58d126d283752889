// Doubles as decimal text, the same in every locale and on every system.
//
// std::to_chars and std::from_chars would do, but GCC 10 and the libc++ of most Macs lack them for
// doubles. Only the rounding to a count of digits is left to the C library.
#pragma once

#include "basics.hpp"

#include <string_view>

namespace vectorforge {

// The shortest text that reads back as the same double.
std::string format_number(double value);

// At most `digits` significant digits.
std::string format_number(double value, int digits);

// The double of the shortest decimal that reads back as this float, such as 0.1 for 0.1f.
double decimal_of(float value);

// NaN unless the whole text is a decimal number within a double's range, "inf" or "infinity", after
// an optional minus. Case is ignored.
double parse_number(std::string_view text);

}  // namespace vectorforge
