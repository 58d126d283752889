// Numbers with groups of digits, a decimal comma, a currency or a unit. See formats.hpp.
#pragma once

#include "formats.hpp"

#include <string_view>

namespace vectorforge {

// Besides the point and the comma, these may stand between groups of digits.
inline constexpr std::string_view kGroupMarks[] = {" ",      "'",      "\u00a0",
                                                   "\u202f", "\u2009", "\u2019"};
inline constexpr std::string_view kMinusSigns[] = {"-", "\u2212", "\u2013"};

// With more different endings than this, labels such as "12b" are seats or house numbers.
inline constexpr size_t kMostUnits = 3;

struct NumberFormat {
  // The name is a sample, such as "$1,234.5", "1.234,5 kg" or "1234%".
  static std::optional<NumberFormat> named(const std::string& name);
  std::string name() const;

  // The value of a trimmed cell, or NaN if it has another unit or no single reading. The currency
  // and the unit may be left out. They do not scale the value, so "45%" is 45.
  double read(std::string_view text) const;

  // "day" if the unit is "days", and otherwise the unit itself.
  std::string_view singular_unit() const;

  std::string currency, unit;  // what comes before the digits, and what comes after them
  char decimal = 0;            // '.' or ',', or 0 if no training cell showed which
  char group = 0;              // '.', ',', ' ' or '\'', or 0 if no training cell had groups
};

// `labels` are trimmed, and none is a missing marker.
Readings number_readings(const std::vector<std::string_view>& labels);

// A trimmed cell's value with a decimal point and with a decimal comma, either of which may be NaN.
// There are none if it is no number.
Numbers possible_numbers(std::string_view text);

// The unit of a trimmed cell, which may be empty. Nothing if it is no number.
std::optional<std::string_view> unit_of_number(std::string_view text);

}  // namespace vectorforge
