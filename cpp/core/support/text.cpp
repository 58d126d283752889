#include "text.hpp"

#include <cstdio>

namespace vectorforge {

namespace {

constexpr i64 kSecondsPerDay = 86400;
constexpr double kYear1 = -62135596800., kYear10000 = 253402300800.;

bool is_leap(i64 year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

i64 days_before(i64 year) {
  const i64 past = year - 1;
  return past * 365 + past / 4 - past / 100 + past / 400;
}

// January is month 0.
int days_in(i64 year, int month) {
  constexpr int kLengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return kLengths[month] + (month == 1 && is_leap(year));
}

bool has_calendar_date(double seconds) { return seconds >= kYear1 && seconds < kYear10000; }

}  // namespace

std::string format_date(double seconds) {
  if (!has_calendar_date(seconds)) return format_number(seconds);
  i64 day = static_cast<i64>(std::floor(seconds) - kYear1) / kSecondsPerDay;
  i64 year = day / 366 + 1;
  while (days_before(year + 1) <= day) ++year;
  day -= days_before(year);
  int month = 0;
  while (day >= days_in(year, month)) day -= days_in(year, month++);
  char text[48];
  std::snprintf(text, sizeof text, "%04d-%02d-%02d", static_cast<int>(year), month + 1,
                static_cast<int>(day) + 1);
  return text;
}

std::string format_time(double seconds) {
  if (!has_calendar_date(seconds)) return format_number(seconds);
  const double whole = std::floor(seconds);
  const int second = static_cast<int>(static_cast<i64>(whole - kYear1) % kSecondsPerDay);
  const int micros = std::min(999'999, static_cast<int>((seconds - whole) * 1e6 + 0.5));
  char text[64];
  std::snprintf(text, sizeof text, " %02d:%02d:%02d.%06d", second / 3600, second / 60 % 60,
                second % 60, micros);
  std::string clock = text;
  clock.erase(clock.find_last_not_of('0') + 1);
  if (clock.back() == '.') clock.pop_back();
  return format_date(seconds) + clock + " UTC";
}

double seconds_of_date(double year, double month, double day) {
  if (!(year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1)) return kMissing;
  const i64 whole_year = static_cast<i64>(year);
  const int past_months = static_cast<int>(month) - 1;
  if (day > days_in(whole_year, past_months)) return kMissing;
  i64 days = days_before(whole_year) + static_cast<i64>(day) - 1;
  for (int past = 0; past < past_months; ++past) days += days_in(whole_year, past);
  return kYear1 + static_cast<double>(days * kSecondsPerDay);
}

std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const char c : text) {
    if (static_cast<u8>(c) < 0x20 || c == 0x7f) {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\x%02x", c);
      result += c == '\n' ? "\\n" : escape;
      continue;
    }
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

std::string quoted_if_needed(const std::string& text) {
  const std::string safe = quoted(text);
  const bool plain = !text.empty() && safe.size() == text.size() + 2 && text.front() != ' ' &&
                     text.back() != ' ' && text.find_first_of(",{}") == std::string::npos;
  return plain ? text : safe;
}

std::string join(const std::vector<std::string>& parts, const std::string& separator) {
  std::string result;
  for (size_t i = 0; i < parts.size(); ++i) result += (i ? separator : "") + parts[i];
  return result;
}

std::string row_name(size_t row) { return "row " + std::to_string(row + 1) + " (counting from 1)"; }

std::string counted(size_t count, const std::string& one, const std::string& many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

bool is_valid_text(const std::string& text) {
  for (size_t i = 0; i < text.size();) {
    const u32 lead = static_cast<u8>(text[i++]);
    if (lead > 0 && lead < 0x80) continue;
    if (lead < 0xc2 || lead > 0xf4) return false;
    const int extra = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    u32 point = lead & (0x3fu >> extra);
    for (int k = 0; k < extra; ++k, ++i) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return false;
      point = point << 6 | (static_cast<u8>(text[i]) & 0x3fu);
    }
    const u32 least = extra == 1 ? 0x80 : extra == 2 ? 0x800 : 0x10000;
    if (point < least || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) return false;
  }
  return true;
}

}  // namespace vectorforge
