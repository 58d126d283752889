#include "number_format.hpp"

#include "../support/text.hpp"
#include "cells.hpp"
#include "scanner.hpp"

#include <map>

namespace vectorforge {

namespace {

using View = std::string_view;

constexpr size_t kLongestUnit = 12;

constexpr View kCurrencies[] = {
    "$",   "\u20ac", "\u00a3", "\u00a5", "\u20b9", "\u20a9", "\u20bd", "\u20ba", "\u20aa", "R$",
    "US$", "A$",     "C$",     "NZ$",    "HK$",    "USD",    "EUR",    "GBP",    "CHF",    "JPY",
    "CNY", "INR",    "CAD",    "AUD",    "SEK",    "NOK",    "DKK",    "PLN",    "Rs.",    "Rs"};

// These show that even a few labels are quantities. Any other word does so only in many labels.
constexpr View kMeasures[] = {
    "%",       "\u2030",  "mg",      "g",    "kg",    "t",      "oz",     "lb",      "lbs",
    "mm",      "cm",      "m",       "km",   "in",    "ft",     "mi",     "miles",   "m2",
    "m\u00b2", "m3",      "m\u00b3", "sqft", "sq ft", "ha",     "ml",     "mL",      "l",
    "L",       "cc",      "ms",      "s",    "sec",   "min",    "mins",   "minutes", "h",
    "hr",      "hrs",     "hours",   "days", "weeks", "months", "years",  "yrs",     "\u00b0",
    "\u00b0C", "\u00b0F", "km/h",    "mph",  "m/s",   "mpg",    "rpm",    "hp",      "W",
    "kW",      "kWh",     "V",       "Hz",   "MHz",   "GHz",    "hPa",    "bar",     "psi",
    "kcal",    "KB",      "MB",      "GB",   "TB",    "kr",     "z\u0142"};

View singular(View unit) {
  // "ms" is not the plural of "m", nor "m/s" of "m/".
  const bool is_plural = unit.size() > 2 && unit.back() == 's' && is_letter(unit[unit.size() - 2]);
  return unit.substr(0, unit.size() - is_plural);
}

bool is_measure(View unit) {
  const auto is_it = [&](View known) { return singular(known) == singular(unit); };
  return std::any_of(std::begin(kMeasures), std::end(kMeasures), is_it) ||
         is_one_of(unit, kCurrencies);
}

bool may_be_unit(View text) {
  const auto may_start = [](char c) {
    return is_letter(c) || (c & 0x80) || c == '%' || c == '$' || c == '/';
  };
  const auto may_follow = [&](char c) { return may_start(c) || c == ' ' || c == '.'; };
  if (text.empty() || text == "m2" || text == "m3") return true;
  for (const View minus : kMinusSigns) {
    if (text.find(minus) != text.npos) return false;
  }
  return text.size() <= kLongestUnit && may_start(text[0]) &&
         std::all_of(text.begin(), text.end(), may_follow) && !is_one_of(text, kOrdinalEndings);
}

// A cell such as "-$1,018.50", cut into its parts.
struct NumberCell {
  // NaN unless the marks suit that decimal mark.
  double value(char decimal) const;
  // The mark between its groups of digits, or 0.
  char group(char decimal) const {
    const size_t first = digits.find_first_not_of("0123456789");
    return first == digits.npos || digits[first] == decimal ? '\0' : digits[first];
  }

  View currency, unit, exponent;
  std::string digits;  // with the marks among them, each as one of . , ' and the plain space
  bool is_negative = false, has_minus_last = false;
};

// Whether the marks in a whole number are alike, and part it into thousands. India writes
// 12,34,567.
bool is_grouped_well(View whole) {
  const size_t first = whole.find_first_not_of("0123456789");
  if (first == whole.npos) return true;
  if (first == 0 || first > 3 || whole[0] == '0') return false;
  for (size_t at = first, next; at < whole.size(); at = next) {
    next = std::min(whole.find_first_not_of("0123456789", at + 1), whole.size());
    const size_t length = next - at - 1;
    const bool is_lakh = length == 2 && whole[at] == ',' && next < whole.size();
    if (whole[at] != whole[first] || !(length == 3 || is_lakh)) return false;
  }
  return true;
}

double NumberCell::value(char decimal) const {
  const size_t point = std::min(digits.find(decimal), digits.size());
  const View whole = View(digits).substr(0, point);
  if (!is_grouped_well(whole)) return kMissing;
  std::string plain(is_negative, '-');
  std::copy_if(whole.begin(), whole.end(), std::back_inserter(plain), is_digit);
  if (point < digits.size()) plain.append(".").append(digits, point + 1);
  return parse_number(plain.append(exponent));
}

// Takes digits, and any mark that has a digit after it.
std::string take_digits(Scanner& scanner) {
  std::string digits(scanner.take_while(is_digit));
  for (Scanner ahead = scanner;; scanner = ahead) {
    View mark = ahead.take_one_of({".", ","});
    if (mark.empty() && !digits.empty()) mark = ahead.take_one_of(kGroupMarks);
    if (mark.empty() || !ahead.at_digit()) return digits;
    digits += mark.size() == 1 ? mark[0] : mark == "\u2019" ? '\'' : ' ';
    digits += ahead.take_while(is_digit);
  }
}

View take_exponent(Scanner& scanner) {
  Scanner ahead = scanner;
  if (ahead.take_one_of({"e", "E"}).empty()) return {};
  ahead.take_one_of({"+", "-"});
  if (ahead.take_while(is_digit).empty()) return {};
  return scanner.take(scanner.rest().size() - ahead.rest().size());
}

std::optional<NumberCell> split_number(View text) {
  NumberCell cell;
  Scanner scanner(text);
  bool has_sign = false, has_bracket = false;  // Accountants write -5 as (5).
  const auto take_sign = [&] {
    if (has_sign) return;
    has_bracket = scanner.skip("(");
    cell.is_negative = has_bracket || !scanner.take_one_of(kMinusSigns).empty();
    has_sign = cell.is_negative || scanner.skip("+");
  };
  take_sign();
  cell.currency = scanner.take_one_of(kCurrencies);
  if (!cell.currency.empty()) scanner = Scanner(trimmed(scanner.rest())), take_sign();
  cell.digits = take_digits(scanner);
  if (cell.digits.empty()) return std::nullopt;
  cell.exponent = take_exponent(scanner);
  if (!has_sign && scanner.skip("-")) cell.is_negative = cell.has_minus_last = true;
  const bool is_open = has_bracket && !scanner.skip(")");
  View rest = scanner.rest();
  if (is_open && (rest.empty() || rest.back() != ')')) return std::nullopt;
  cell.unit = trimmed(rest.substr(0, rest.size() - is_open));
  // "4-door" is not a negative number of doors.
  if (!may_be_unit(cell.unit) || (cell.has_minus_last && !cell.unit.empty())) return std::nullopt;
  return cell;
}

// What the cells of a column show, with one of them as the example of each fact.
struct NumberEvidence {
  // False if the label is no number.
  bool add(View label) {
    const std::optional<NumberCell> cell = split_number(label);
    if (!cell) return false;
    const double by_point = cell->value('.'), by_comma = cell->value(',');
    if (std::isnan(by_point) && std::isnan(by_comma)) return false;
    if (std::isnan(by_comma)) needs_point = label;
    if (std::isnan(by_point)) needs_comma = label;
    if (by_point < by_comma || by_point > by_comma) has_two_values = label;
    point_group = std::max(point_group, cell->group('.'));
    comma_group = std::max(comma_group, cell->group(','));
    are_all_plain = are_all_plain && !std::isnan(parse_plain_number(label));
    may_be_labels |= cell->has_minus_last;
    // Zero is the same in any unit, and people leave the unit out.
    if (by_point == 0 && cell->currency.empty() && cell->unit.empty()) return true;
    units.try_emplace({cell->currency, singular(cell->unit)}, label);
    unit = std::max(unit, cell->unit);
    return units.size() <= kMostUnits + 1;
  }

  std::string format(char decimal) const {
    const View currency = units.empty() ? View{} : units.begin()->first.first;
    const char group = decimal == ',' ? comma_group : point_group;
    return NumberFormat{std::string(currency), std::string(unit), decimal, group}.name();
  }

  std::map<std::pair<View, View>, View> units;  // by the currency and the singular of the unit
  View unit;                                    // in the plural, if some cell has that
  View needs_point, needs_comma, has_two_values;
  char point_group = 0, comma_group = 0;  // the mark between groups, under each decimal mark
  bool are_all_plain = true, may_be_labels = false;
};

}  // namespace

std::optional<NumberFormat> NumberFormat::named(const std::string& name) {
  const std::optional<NumberCell> cell = split_number(name);
  if (!cell) return std::nullopt;
  const char last = cell->digits.size() > 2 ? cell->digits[cell->digits.size() - 2] : '\0';
  const char decimal = last == '.' || last == ',' ? last : '\0';
  NumberFormat format{std::string(cell->currency), std::string(cell->unit), decimal,
                      cell->group(decimal)};
  if (format.name() != name) return std::nullopt;
  return format;
}

std::string NumberFormat::name() const {
  std::string text = currency;
  if (!text.empty() && is_letter(text.back())) text += ' ';
  text.append("1").append(group != 0, group).append("234");
  if (decimal) text.append(1, decimal).append("5");
  if (!unit.empty() && unit != "%") text += ' ';
  return text + unit;
}

std::string_view NumberFormat::singular_unit() const { return singular(unit); }

double NumberFormat::read(View text) const {
  const std::optional<NumberCell> cell = split_number(text);
  if (!cell) return parse_plain_number(text);
  if (!cell->currency.empty() && cell->currency != currency) return kMissing;
  if (!cell->unit.empty() && singular(cell->unit) != singular(unit)) return kMissing;
  if (decimal == '.') return cell->value('.');
  const double by_point = cell->value('.'), by_comma = cell->value(',');
  if (std::isnan(by_comma)) return decimal ? parse_plain_number(text) : by_point;
  if (std::isnan(by_point) || by_point == by_comma) return by_comma;
  // The cell is like "1,018" or "1.018", which only a format that has its mark can settle.
  const char mark = cell->group(0);
  if (!decimal && !currency.empty() && mark == ',') return by_point;  // as in number_readings
  return mark == decimal || mark == group ? by_comma : kMissing;
}

Readings number_readings(const std::vector<View>& labels) {
  NumberEvidence found;
  for (const View label : labels) {
    if (!found.add(label)) return {};
  }
  if (found.are_all_plain) return {};
  const auto shown = [](View label) { return quoted(std::string(label)); };
  Readings readings;
  for (const auto& [key, example] : found.units)
    found.may_be_labels |= !key.second.empty() && key.first.empty() && !is_measure(key.second);
  const auto doubt = [&](size_t most_categories, std::string text) {
    readings.doubt = std::move(text);
    readings.most_categories = std::max(readings.most_categories, most_categories);
    return readings;
  };
  if (found.may_be_labels) readings.most_categories = kFewLabels;

  if (found.units.size() > 1) {
    const size_t with_unit = found.units.size() - found.units.count({});
    if (with_unit > kMostUnits) return {};
    return doubt(kFewCodes, "has numbers in different units, such as " +
                                shown(found.units.begin()->second) + " and " +
                                shown(found.units.rbegin()->second));
  }
  if (!found.needs_point.empty() && !found.needs_comma.empty()) {
    return doubt(kFewCodes, "has both " + shown(found.needs_point) +
                                ", which needs the point to mark decimals, and " +
                                shown(found.needs_comma) + ", which needs the comma to");
  }
  // Prices do not have three decimals, so the comma of "$100,309" parts thousands.
  const bool is_price = !found.units.empty() && !found.units.begin()->first.first.empty();
  if (!found.needs_comma.empty()) {
    readings.formats = {found.format(',')};
  } else if (!found.needs_point.empty() ||
             (is_price && found.point_group == ',' && found.comma_group != '.')) {
    readings.formats = {found.format('.')};
  } else if (found.has_two_values.empty()) {
    readings.formats = {found.format(0)};
  } else {
    readings.formats = {found.format('.'), found.format(',')};
    const Numbers values = possible_numbers(found.has_two_values);
    return doubt(1, "has " + shown(found.has_two_values) + ", which may be " +
                        format_number(values[0]) + " or " + format_number(values[1]) +
                        ", and no other cell shows which");
  }
  return readings;
}

Numbers possible_numbers(View text) {
  const std::optional<NumberCell> cell = split_number(text);
  const double by_point = cell ? cell->value('.') : parse_plain_number(text);
  const double by_comma = cell ? cell->value(',') : kMissing;
  return std::isnan(by_point) && std::isnan(by_comma) ? Numbers{} : Numbers{by_point, by_comma};
}

std::optional<View> unit_of_number(View text) {
  if (possible_numbers(text).empty()) return std::nullopt;
  const std::optional<NumberCell> cell = split_number(text);
  return cell ? singular(cell->unit) : View{};
}

}  // namespace vectorforge
