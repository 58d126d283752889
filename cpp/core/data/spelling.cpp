#include "spelling.hpp"

#include "../support/text.hpp"

#include <cstdio>

namespace vectorforge {

namespace {

constexpr double kSecondsPerDay = 86400;

std::string zero_padded(i64 value, size_t digits) {
  const std::string text = std::to_string(value);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

std::string hours_and_minutes(i64 seconds) {
  return zero_padded(seconds / 3600, 2) + ":" + zero_padded(seconds / 60 % 60, 2);
}

std::string spell_fraction(i64 nanoseconds) {
  if (nanoseconds == 0) return "";
  return "." +
         (nanoseconds % 1000 ? zero_padded(nanoseconds, 9) : zero_padded(nanoseconds / 1000, 6));
}

std::string spell_offset(double utc_offset) {
  if (std::isnan(utc_offset)) return "";
  const i64 seconds = static_cast<i64>(std::fabs(utc_offset));
  const std::string text = (utc_offset < 0 ? "-" : "+") + hours_and_minutes(seconds);
  return seconds % 60 ? text + ":" + zero_padded(seconds % 60, 2) : text;
}

}  // namespace

std::string spell_number(double value) {
  if (std::isnan(value)) return "";
  if (std::isinf(value) || value != std::floor(value)) return format_number(value);
  char digits[320];                                           // The largest double has 309.
  std::snprintf(digits, sizeof digits, "%.0f", value + 0.0);  // Adding 0 turns -0 into 0.
  return digits;
}

std::string spell_boolean(bool value) { return value ? "TRUE" : "FALSE"; }

std::string spell_time(double seconds, double nanoseconds, double utc_offset) {
  if (!std::isfinite(seconds)) return spell_number(seconds);
  double whole = std::floor(seconds);
  i64 fraction = static_cast<i64>(std::nearbyint((seconds - whole) * 1e6) * 1000 + nanoseconds);
  if (fraction >= 1'000'000'000) fraction -= 1'000'000'000, whole += 1;
  const double remainder = std::fmod(whole, kSecondsPerDay);
  const i64 clock = static_cast<i64>(remainder < 0 ? remainder + kSecondsPerDay : remainder);
  // The first microsecond of a day counts as midnight.
  const bool is_utc = std::isnan(utc_offset) || utc_offset == 0;
  if (clock == 0 && fraction < 1000 && is_utc) return format_date(whole);
  return format_date(whole) + " " + hours_and_minutes(clock) + ":" + zero_padded(clock % 60, 2) +
         spell_fraction(fraction) + spell_offset(utc_offset);
}

Texts spell_labels(const std::string& type, Record labels) {
  const Numbers& values = labels.numbers("values");
  Texts texts(values.size());
  if (type == "number") {
    std::transform(values.begin(), values.end(), texts.begin(), spell_number);
  } else if (type == "number among text") {
    std::transform(values.begin(), values.end(), texts.begin(), [](double value) {
      // Where the point parts thousands, "1.018" would be read as 1018. "1.0180" cannot be.
      const std::string text = spell_number(value);
      return text.size() > 4 && text[text.size() - 4] == '.' ? text + "0" : text;
    });
  } else if (type == "boolean") {
    std::transform(values.begin(), values.end(), texts.begin(),
                   [](double value) { return std::isnan(value) ? "" : spell_boolean(value != 0); });
  } else if (type == "time") {
    Numbers &nanoseconds = labels.numbers("nanoseconds"), &offsets = labels.numbers("utc_offsets");
    nanoseconds.resize(values.size(), 0);
    offsets.resize(values.size(), kMissing);
    for (size_t i = 0; i < values.size(); ++i) {
      texts[i] = spell_time(values[i], nanoseconds[i], offsets[i]);
    }
  } else {
    throw InputError("there is no spelling for labels of type " + quoted(type));
  }
  return texts;
}

}  // namespace vectorforge
