#include "cells.hpp"

#include "../support/text.hpp"
#include "scanner.hpp"

namespace vectorforge {

namespace {

using namespace std::string_view_literals;

constexpr std::string_view kWideSpaces[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                                            "\u200b", "\u202f", "\u3000", "\ufeff"};

// pandas' default list, three that people type, and the errors of spreadsheets, in lower case.
constexpr std::string_view kMissingMarkers[] = {
    "#n/a",    "#n/a n/a", "#na",   "-1.#ind", "-1.#qnan", "-nan",    "1.#ind",
    "1.#qnan", "<na>",     "n/a",   "na",      "nan",      "nat",     "none",
    "null",    "?",        "-",     ".",       "#calc!",   "#div/0!", "#name?",
    "#null!",  "#num!",    "#ref!", "#spill!", "#value!",  "#error!"};
constexpr size_t kLongestMarker = 8;

// The length of the space at the start or the end of a text that is not empty, or 0.
size_t space_length(std::string_view text, bool at_end) {
  const char edge = at_end ? text.back() : text.front();
  if (edge == ' ' || (edge >= '\t' && edge <= '\r')) return 1;
  if (static_cast<u8>(edge) < 0x80) return 0;
  for (const std::string_view space : kWideSpaces) {
    if (space.size() > text.size()) continue;
    if (text.substr(at_end ? text.size() - space.size() : 0, space.size()) == space) {
      return space.size();
    }
  }
  return 0;
}

std::string_view without_sign(std::string_view text) {
  return text.substr(!text.empty() && (text[0] == '-' || text[0] == '+'));
}

// What follows the "P" of an ISO 8601 duration. Months and years have no fixed length, so they are
// not read. pandas writes a negative duration as negative days and a positive rest.
double read_iso_duration(Scanner& scanner) {
  double seconds = 0;
  if (!scanner.skip("T")) {
    const double sign = scanner.skip("-") ? -1 : 1;
    seconds = sign * scanner.whole(1, 9) * 86400;
    if (!scanner.skip("D")) return kMissing;
    if (!scanner.skip("T")) return seconds;
  }
  double count = scanner.whole(1, 15);
  for (const auto& [unit, length] : {std::pair{"H"sv, 3600.0}, std::pair{"M"sv, 60.0}}) {
    if (!scanner.skip(unit)) continue;
    seconds += count * length;
    if (scanner.at_end()) return seconds;
    count = scanner.whole(1, 15);
  }
  const double fraction = scanner.fraction();
  return scanner.skip("S") ? seconds + count + fraction : kMissing;
}

// What follows the hours of "9:30" or "09:30:15.5", added to `seconds`.
double read_clock(Scanner& scanner, double seconds) {
  if (!scanner.skip(":")) return kMissing;
  seconds += scanner.whole(2, 2, 59) * 60;
  if (!scanner.skip(":")) return seconds;
  seconds += scanner.whole(2, 2, 59);
  return seconds + scanner.fraction();
}

double read_duration(Scanner& scanner) {
  const double sign = scanner.skip("-") ? -1 : 1;
  if (scanner.skip("P")) return sign * read_iso_duration(scanner);
  const double count = scanner.whole(1, 9);
  if (!scanner.skip(" day")) return sign * read_clock(scanner, count * 3600);
  // The sign belongs to the days alone, as in "-1 days +23:00:00".
  const double days = sign * count * 86400;
  for (const std::string_view filler : {"s", ",", " ", "+"}) scanner.skip(filler);
  return scanner.at_end() ? days : read_clock(scanner, days + scanner.whole(1, 2, 23) * 3600);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (const size_t length = text.empty() ? 0 : space_length(text, false)) {
    text.remove_prefix(length);
  }
  while (const size_t length = text.empty() ? 0 : space_length(text, true)) {
    text.remove_suffix(length);
  }
  return text;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_missing_marker(std::string_view cell) {
  const std::string_view text = trimmed(cell);
  if (text.size() > kLongestMarker) return false;
  const auto* end = std::end(kMissingMarkers);
  return text.empty() || std::find(std::begin(kMissingMarkers), end, ascii_lower(text)) != end;
}

Texts missing_markers() { return {std::begin(kMissingMarkers), std::end(kMissingMarkers)}; }

size_t count_values(const Texts& cells) {
  return cells.size() -
         static_cast<size_t>(std::count_if(cells.begin(), cells.end(), is_missing_marker));
}

bool is_whole_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  return !digits.empty() && std::all_of(digits.begin(), digits.end(), is_digit);
}

bool has_leading_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_whole_number(text);
}

double parse_plain_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  return parse_number(text);
}

double parse_boolean(std::string_view text, bool initials) {
  if (initials && (text == "T" || text == "F")) return text == "T";
  if (text.size() != 4 && text.size() != 5) return kMissing;
  const std::string lower = ascii_lower(text);
  return lower == "true" ? 1 : lower == "false" ? 0 : kMissing;
}

double parse_time(std::string_view text) {
  Scanner scanner(text);
  const double year = scanner.whole(4, 4);
  const bool has_separators = scanner.skip("-");
  const double month = scanner.whole(2, 2);
  if (has_separators && scanner.at_end()) return seconds_of_date(year, month, 1);
  if (has_separators && !scanner.skip("-")) return kMissing;
  double seconds = seconds_of_date(year, month, scanner.whole(2, 2));
  // Eight digits alone are as likely a number as a date.
  if (scanner.at_end()) return has_separators ? seconds : kMissing;
  if (!scanner.skip("T") && !scanner.skip(" ")) return kMissing;

  const auto has_next_field = [&] {
    return has_separators ? scanner.skip(":") : scanner.at_digit();
  };
  seconds += scanner.whole(has_separators ? 1 : 2, 2, 24) * 3600;
  if (!has_next_field()) return kMissing;
  seconds += scanner.whole(2, 2, 59) * 60;
  double fraction = 0;
  if (has_next_field()) seconds += scanner.whole(2, 2, 60), fraction = scanner.fraction();
  seconds -= scanner.zone();
  return scanner.at_end() ? seconds + fraction : kMissing;
}

double parse_duration(std::string_view text) {
  Scanner scanner(text);
  const double seconds = read_duration(scanner);
  return scanner.at_end() ? seconds : kMissing;
}

}  // namespace vectorforge
