#include "midnights.hpp"

#include "cells.hpp"
#include "scanner.hpp"

namespace vectorforge {

std::optional<double> written_midnight_offset(std::string_view text, double time) {
  if (std::fmod(time, 60) != 0 || is_utc_midnight(time)) return std::nullopt;
  text = trimmed(text);
  const size_t sign = text.find_last_of("+-");
  if (sign == std::string_view::npos) return std::nullopt;
  Scanner ending(text.substr(sign));
  const double offset = ending.zone();
  return ending.at_end() && is_utc_midnight(time + offset) ? std::optional(offset) : std::nullopt;
}

void find_midnights_in_text(Column& column) {
  for (size_t code = 0; code < column.levels.size(); ++code) {
    const double time = column.recode[code];
    if (const auto offset = written_midnight_offset(column.levels[code], time))
      column.midnights[time] = *offset;
  }
}

double midnight_offset(const Column& column, double time) {
  if (!std::isfinite(time)) return kMissing;
  const auto found = column.midnights.find(time);
  return found != column.midnights.end() ? found->second : is_utc_midnight(time) ? 0 : kMissing;
}

std::optional<double> largest_midnight_offset(const Column& column, size_t rows) {
  std::optional<double> largest;
  for (size_t row = 0; row < rows; ++row) {
    const double time = column.at(row);
    if (!std::isfinite(time)) continue;
    const double offset = midnight_offset(column, time);
    if (std::isnan(offset)) return std::nullopt;
    largest = std::max(largest.value_or(offset), offset);
  }
  return largest;
}

void read_midnights_as_dates(Column& column, size_t rows) {
  if (column.midnights.empty()) return;
  Numbers times = read_all(column, rows);
  for (double& time : times) {
    if (const double offset = midnight_offset(column, time); !std::isnan(offset)) time += offset;
  }
  const Host* host = column.host;
  column = owning_column(std::move(times));
  column.kind = Kind::time, column.host = host;
}

}  // namespace vectorforge
