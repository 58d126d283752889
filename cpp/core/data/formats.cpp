#include "formats.hpp"

#include "cells.hpp"
#include "date_format.hpp"
#include "midnights.hpp"
#include "number_format.hpp"

#include <set>
#include <unordered_set>

namespace vectorforge {

namespace {

// A cell's value in each way of reading it, or NaN. There are none if it is no number or date.
Numbers possible_values(std::string_view text) {
  if (Numbers times = possible_times(text); !times.empty()) return times;
  return possible_numbers(text);
}

// A key that is equal for cells that the rules for text cannot tell apart.
std::string shape_of(std::string_view text, const Numbers& values) {
  std::string shape(text);
  std::replace_if(shape.begin() + (text[0] == '0'), shape.end(), is_digit, '9');
  for (const double value : values) {
    shape += std::isnan(value) ? 'n' : value == 0 ? 'z' : is_utc_midnight(value) ? 'm' : 'v';
    shape += value == values[0] ? '=' : '!';
  }
  return shape;
}

}  // namespace

Readings readings_of(const Texts& cells) {
  std::vector<std::string_view> labels;
  for (const std::string& cell : cells) {
    if (is_missing_marker(cell)) continue;
    labels.push_back(trimmed(cell));
    // Most columns of labels show by their first cell that they are no numbers or dates.
    if (labels.size() == 1 && possible_values(labels[0]).empty()) return {};
  }
  Readings readings = date_readings(labels);
  if (readings.formats.empty() && readings.doubt.empty()) readings = number_readings(labels);
  return readings;
}

std::optional<Readings> settle_format(const Texts& cells, const std::string& subject) {
  Readings readings = readings_of(cells);
  if (count_values(cells) <= readings.most_categories) return std::nullopt;
  if (!readings.doubt.empty()) {
    throw InputError(subject + " " + readings.doubt + "; convert it to " +
                     (readings.kind == Kind::time ? "dates" : "numbers") +
                     ", or make it a factor or Categorical to keep it as labels");
  }
  if (readings.formats.empty()) return std::nullopt;
  return readings;
}

std::string format_of_numbers(const Texts& cells, const std::string& subject) {
  const Readings readings = readings_of(cells);
  if (readings.kind != Kind::number) return "";
  if (!readings.doubt.empty())
    throw InputError(subject + " " + readings.doubt + "; convert it to numbers");
  return readings.formats.empty() ? "" : readings.formats[0];
}

Numbers read_formatted(const Texts& cells, Kind kind, const std::string& format) {
  const auto read_each = [&](const auto& reader) {
    Numbers values;
    for (const std::string& cell : cells) values.push_back(reader.read(trimmed(cell)));
    return values;
  };
  return is_temporal(kind) ? read_each(DateFormat::named(format).value())
                           : read_each(NumberFormat::named(format).value());
}

bool is_valid_format(const std::string& format, Kind kind) {
  if (format.empty()) return true;
  if (is_temporal(kind)) return DateFormat::named(format).has_value();
  return kind == Kind::number && NumberFormat::named(format);
}

std::optional<std::vector<size_t>> telling_cells(const Texts& cells) {
  struct Extremes {
    std::pair<double, size_t> least{kInfinity, 0}, greatest{-kInfinity, 0};
  };
  std::vector<Extremes> by_reading;
  std::unordered_set<std::string> shapes;
  std::set<size_t> kept;
  for (size_t i = 0, values_seen = 0; i < cells.size(); ++i) {
    if (is_missing_marker(cells[i])) {
      if (!cells[i].empty()) kept.insert(i);
      continue;
    }
    const std::string_view text = trimmed(cells[i]);
    const Numbers values = possible_values(text);
    if (values.empty()) return std::nullopt;
    const bool is_new = shapes.insert(shape_of(text, values)).second;
    if (values_seen++ <= kFewLabels || is_new) kept.insert(i);
    by_reading.resize(std::max(by_reading.size(), values.size()));
    for (size_t k = 0; k < values.size(); ++k) {
      if (values[k] < by_reading[k].least.first) by_reading[k].least = {values[k], i};
      if (values[k] > by_reading[k].greatest.first) by_reading[k].greatest = {values[k], i};
    }
  }
  for (const auto& [least, greatest] : by_reading) {
    if (least.first <= greatest.first) kept.insert({least.second, greatest.second});
  }
  return std::vector<size_t>(kept.begin(), kept.end());
}

}  // namespace vectorforge
