#include "date_format.hpp"

#include "../support/text.hpp"
#include "cells.hpp"
#include "scanner.hpp"

#include <array>

namespace vectorforge {

namespace {

using View = std::string_view;
using Order = DateFormat::Order;

constexpr Order kOrders[] = {Order::day_first, Order::month_first, Order::year_first};
constexpr char kOr[] = " or ";

template <size_t N>
int position_of_name(View word, const View (&names)[N]) {
  if (word.size() < 3) return 0;
  const std::string lower = ascii_lower(word);
  for (size_t k = 0; k < N; ++k) {
    if (names[k].substr(0, lower.size()) == lower) return static_cast<int>(k) + 1;
  }
  return 0;
}

// A day, a month or a year.
struct Field {
  bool is_name() const { return digits == 0; }

  double value = 0;
  size_t digits = 0;
};

struct Clock {
  double seconds = 0, fraction = 0;
  View pattern{};
};

// A cell such as "15.05.2008 9:30 PM", cut into its parts. That of a month has only two fields.
struct DateCell {
  // The letters D, M and Y in the order of the fields, or nothing if they cannot have that order.
  View roles(Order order) const {
    if (count == 2) return "MY";
    if (fields[0].digits == 4) return "YMD";
    if (fields[0].is_name()) return "MDY";
    if (order == Order::year_first && fields[2].digits == 2) return "YMD";
    if (fields[1].is_name()) return has_short_year() && order != Order::day_first ? "" : "DMY";
    return order == Order::day_first ? "DMY" : order == Order::month_first ? "MDY" : "";
  }

  double time(Order order) const;
  // The name of its format, without the clock.
  std::string pattern(Order order) const;

  bool names_month() const { return fields[0].is_name() || fields[1].is_name(); }
  bool has_short_year() const { return count == 3 && fields[0].digits < 4 && fields[2].digits < 4; }
  bool shows_its_order() const {
    return roles(Order::month_first) == roles(Order::day_first) && !roles(Order::day_first).empty();
  }

  std::array<Field, 3> fields;
  std::array<View, 2> gaps;
  size_t count = 0;
  Clock clock;
};

double DateCell::time(Order order) const {
  const View letters = roles(order);
  double year = kMissing, month = kMissing, day = 1;
  for (size_t k = 0; k < letters.size(); ++k) {
    const auto& [value, digits] = fields[k];
    if (letters[k] == 'Y') {
      if (digits == 4) year = value;
      if (digits == 2) year = value + (value + 1900 < kFirstShortYear ? 2000 : 1900);
    } else if (letters[k] == 'M') {
      if (digits <= 2) month = value;
    } else {
      day = digits == 1 || digits == 2 ? value : kMissing;
    }
  }
  if (count == 2 && fields[1].digits != 4) return kMissing;  // "Aug 08" may be a day.
  return seconds_of_date(year, month, day) + clock.seconds + clock.fraction;
}

std::string DateCell::pattern(Order order) const {
  const View letters = roles(order);
  std::string text;
  for (size_t k = 0; k < letters.size(); ++k) {
    if (k > 0) text += gaps[k - 1];
    text += fields[k].is_name() ? "Mon" : std::string(fields[k].digits == 4 ? 4 : 2, letters[k]);
  }
  return text;
}

std::optional<Field> take_field(Scanner& scanner) {
  if (!scanner.at_digit()) {
    const int month = month_named(scanner.take_while(is_letter));
    return month ? std::optional(Field{static_cast<double>(month), 0}) : std::nullopt;
  }
  const View digits = scanner.take_while(is_digit);
  if (digits.size() > 4) return std::nullopt;
  scanner.take_one_of(kOrdinalEndings);
  return Field{Scanner(digits).whole(1, 4), digits.size()};
}

// What follows a date, such as " 9:30 PM" or "T21:30:15+02:00". Its seconds are NaN if it is no
// time.
Clock read_clock(Scanner& scanner) {
  if (scanner.take_one_of({" at ", ", ", " ", "T", ":"}).empty()) return {kMissing};
  scanner.skip(" ");
  double hours = scanner.whole(1, 2, 23), seconds = 0, fraction = 0;
  const bool has_minutes = scanner.skip(":");
  if (has_minutes) seconds = scanner.whole(2, 2, 59) * 60;
  const bool has_seconds = has_minutes && scanner.skip(":");
  if (has_seconds) seconds += scanner.whole(2, 2, 59), fraction = scanner.fraction();
  scanner.take_one_of({" ", "\u00a0", "\u202f"});
  const View half = scanner.take_one_of({"AM", "PM", "am", "pm", "a.m.", "p.m."});
  if (half.empty() ? !has_minutes : hours > 12) return {kMissing};
  if (!half.empty()) hours = std::fmod(hours, 12) + (half[0] == 'P' || half[0] == 'p' ? 12 : 0);
  seconds += hours * 3600 - scanner.zone();
  const View pattern = half.empty() ? (has_seconds ? " hh:mm:ss" : " hh:mm")
                                    : (has_seconds ? " hh:mm:ss AM" : " hh:mm AM");
  return {scanner.at_end() ? seconds : kMissing, fraction, pattern};
}

// Whether fields that are all digits are parted as those of a date are, and not as in "3.2024" or
// the version "2020.1.3".
bool has_date_gaps(const DateCell& cell) {
  const View gap = cell.gaps[0];
  if (cell.count == 2) return gap == "/";
  if (gap != cell.gaps[1] || !is_one_of(gap, {"/", "-", ".", ". "})) return false;
  const auto& [first, second, third] = cell.fields;
  return gap != "." || third.digits == 4 || (first.digits > 1 && second.digits > 1);
}

std::optional<DateCell> split_date(View text) {
  Scanner scanner(text);
  if (Scanner ahead = scanner; position_of_name(ahead.take_while(is_letter), kWeekdayNames)) {
    ahead.take_one_of({", ", " "});
    scanner = ahead;
  }
  DateCell cell;
  do {
    if (cell.count > 0) {
      cell.gaps[cell.count - 1] = scanner.take_one_of({", ", ". ", "/", "-", ".", ",", " "});
      scanner.skip(" ");
    }
    const std::optional<Field> field = take_field(scanner);
    if (!field) return std::nullopt;
    cell.fields[cell.count++] = *field;
  } while (cell.count < 3 && !scanner.at_end());
  if (cell.count < 2 || !(cell.names_month() || has_date_gaps(cell))) return std::nullopt;
  if (!scanner.at_end()) cell.clock = read_clock(scanner);
  return cell;
}

// What the cells of a column show about one order of the fields.
struct OrderEvidence {
  bool fits() const { return misfit.empty(); }
  double span() const { return latest - earliest; }

  View misfit;  // a cell that is no date in this order
  double earliest = kInfinity, latest = -kInfinity;
};

struct DateEvidence {
  // False if the label is no date.
  bool add(View label) {
    std::array<double, 3> times;
    times.fill(parse_time(label));
    if (std::isnan(times[0])) {
      const std::optional<DateCell> cell = split_date(label);
      if (!cell) return false;
      for (const Order order : kOrders) times[order] = cell->time(order);
      if (!example || rank(*cell) > rank(*example)) example = cell;
      clock = std::max(clock, cell->clock.pattern);
    }
    for (const Order order : kOrders) {
      OrderEvidence& own = by_order[order];
      if (std::isnan(times[order])) own.misfit = label;
      own.earliest = std::min(own.earliest, times[order]);
      own.latest = std::max(own.latest, times[order]);
    }
    if (times[Order::day_first] != times[Order::month_first]) may_be_swapped = label;
    return std::any_of(times.begin(), times.end(), [](double time) { return !std::isnan(time); });
  }

  // The format is named for the cell that depends on it most. The rest of the key only keeps the
  // name from depending on the order of the rows.
  using Rank = std::tuple<bool, bool, size_t, bool, bool, bool, bool, std::array<View, 2>>;
  static Rank rank(const DateCell& cell) {
    const bool needs_format = !cell.shows_its_order();
    return {needs_format && !cell.names_month(),
            needs_format,
            cell.count,
            cell.has_short_year(),
            cell.fields[0].is_name(),
            cell.fields[1].is_name(),
            cell.fields[0].digits == 4,
            cell.gaps};
  }

  std::string format(Order order) const { return example->pattern(order).append(clock); }

  std::array<OrderEvidence, 3> by_order;
  std::optional<DateCell> example;  // none if all cells are ISO 8601
  View clock, may_be_swapped;
};

// The orders that fit all cells. Nearly any "15/05/08" could have its year first, but that is rare,
// so it counts only if no other order fits or if it brings the dates closer together. "15-Aug-08"
// has its day first whenever it can.
std::vector<Order> likely_orders(const DateEvidence& found) {
  if (found.example->shows_its_order() ||
      (found.example->names_month() && found.by_order[Order::day_first].fits())) {
    return {Order::day_first};
  }
  std::vector<Order> orders;
  double least_span = kInfinity;
  for (const Order order : kOrders) {
    const OrderEvidence& own = found.by_order[order];
    if (!own.fits() || (order == Order::year_first && own.span() >= least_span)) continue;
    orders.push_back(order), least_span = std::min(least_span, own.span());
  }
  return orders;
}

}  // namespace

int month_named(View word) { return position_of_name(word, kMonthNames); }

std::optional<DateFormat> DateFormat::named(const std::string& name) {
  const auto has = [&](const char* part) { return name.find(part) != name.npos; };
  if (name.find_first_of("DMY") != 0 || !has("YY") ||
      name.find_first_not_of("DMYAonhmsr/-.,: ") != name.npos) {
    return std::nullopt;
  }
  const Order first = name[0] == 'D' ? day_first : name[0] == 'M' ? month_first : year_first;
  return DateFormat{has(kOr) ? either : first, has("Mon") || !has("DD"), !has("YYYY")};
}

double DateFormat::read(View text) const {
  if (const double time = parse_time(text); !std::isnan(time)) return time;
  const std::optional<DateCell> cell = split_date(text);
  if (!cell) return kMissing;
  if (cell->shows_its_order()) return cell->time(day_first);
  if (cell->names_month())
    return cell->time(order == year_first && has_short_year ? year_first : day_first);
  if (names_month || (order == year_first && !has_short_year)) return kMissing;
  if (order != either) return cell->time(order);
  const double one = cell->time(day_first), other = cell->time(month_first);
  return std::isnan(one) ? other : std::isnan(other) || one == other ? one : kMissing;
}

Readings date_readings(const std::vector<View>& labels) {
  DateEvidence found;
  for (const View label : labels) {
    if (!found.add(label)) return {};
  }
  if (!found.example) return {};
  const DateCell& example = *found.example;
  const auto shown = [](View label) { return quoted(std::string(label)); };
  Readings readings;
  readings.kind = Kind::time;
  // A few labels such as "10-10-10" or "10.04.12" may be grades or versions.
  if (example.has_short_year() && !example.names_month() && example.gaps[0] != "/")
    readings.most_categories = kFewCodes;

  const std::vector<Order> orders = likely_orders(found);
  for (const Order order : orders) readings.formats.push_back(found.format(order));
  if (orders.size() == 1) return readings;
  if (orders.empty()) {
    const View one = found.by_order[Order::day_first].misfit;
    const View other = found.by_order[Order::month_first].misfit;
    readings.doubt = "has dates in different orders: " + shown(one) +
                     " cannot have the day first, nor " + shown(other) + " the month";
    return readings;
  }
  if (orders.back() == Order::month_first && found.may_be_swapped.empty()) {
    readings.formats = {readings.formats[0] + kOr + readings.formats[1]};
    return readings;
  }
  const Order one = orders.front(), other = orders.back();
  const View doubtful = *std::find_if(labels.begin(), labels.end(), [&](const View& label) {
    const Numbers times = possible_times(label);
    return times[one] != times[other] || &label == &labels.back();
  });
  const auto reading = [&](Order order) {
    return format_date(possible_times(doubtful)[order]) + " (" + example.pattern(order) + ")";
  };
  readings.doubt = "has " + shown(doubtful) + ", which may be " + reading(one) + kOr +
                   reading(other) + ", and no other cell shows which";
  readings.most_categories = std::max<size_t>(readings.most_categories, 1);
  return readings;
}

Numbers possible_times(View text) {
  if (const double time = parse_time(text); !std::isnan(time)) return Numbers(3, time);
  const std::optional<DateCell> cell = split_date(text);
  if (!cell) return {};
  Numbers times;
  for (const Order order : kOrders) times.push_back(cell->time(order));
  const auto is_missing = [](double time) { return std::isnan(time); };
  return std::all_of(times.begin(), times.end(), is_missing) ? Numbers{} : times;
}

}  // namespace vectorforge
