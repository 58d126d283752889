#include "text_rules.hpp"

#include "../support/text.hpp"
#include "cells.hpp"
#include "date_format.hpp"
#include "folding.hpp"
#include "formatted.hpp"
#include "midnights.hpp"
#include "number_format.hpp"
#include "words.hpp"

namespace vectorforge {

namespace {

constexpr char kRemedies[] =
    "; convert it to numbers or dates, or make it a factor or Categorical to keep it as labels";

// Whole numbers that all have one length, of at least this many digits, may be postcodes or ids.
constexpr size_t kDigitsOfCode = 5;
// From this length on they are ids or telephone numbers, however widely they are spread.
constexpr size_t kDigitsOfId = 8;
// A double may round a whole number with more digits, which is therefore an id too.
constexpr size_t kExactDigits = 15;

double parse_as(Kind kind, std::string_view text) {
  if (kind == Kind::duration) return parse_duration(text);
  if (is_temporal(kind)) return parse_time(text);
  const double number = parse_plain_number(text);
  return std::isnan(number) ? parse_boolean(text, true) : number;
}

// Whether some cell is a value that `parse` reads, and every other one is a missing marker.
template <class Parse>
bool holds_only(const Texts& cells, Parse parse) {
  bool has_value = false;
  for (const std::string& cell : cells) {
    const double value = parse(trimmed(cell));
    if (std::isnan(value) && !is_missing_marker(cell)) return false;
    has_value |= std::isfinite(value);
  }
  return has_value;
}

// Whether numbers may have been kept as text on purpose. A CSV reader would have converted whole
// numbers unless a marker stopped it, and a leading zero means a code in any case.
bool are_codes(const Texts& numbers) {
  bool has_marker = false, has_zero = false;
  for (const std::string& cell : numbers) {
    if (is_whole_number(trimmed(cell))) {
      has_zero |= has_leading_zero(trimmed(cell));
    } else if (!is_missing_marker(cell)) {
      return false;
    } else {
      has_marker |= !cell.empty();
    }
  }
  return has_zero || !has_marker;
}

bool contains(const Texts& cells, std::string_view text) {
  return std::any_of(cells.begin(), cells.end(), [&](auto& cell) { return trimmed(cell) == text; });
}

// The labels without the missing markers, and which of them are numbers or dates in some spelling.
struct Spellings {
  explicit Spellings(const Texts& all) {
    std::remove_copy_if(all.begin(), all.end(), std::back_inserter(labels), is_missing_marker);
    is_value = find_formatted_values(labels);
  }

  size_t values() const {
    return static_cast<size_t>(std::count(is_value.begin(), is_value.end(), true));
  }

  bool are_mostly_values() const { return values() * 10 >= labels.size() * 9; }

  // The label that best shows why the column was not read as numbers or dates. There is none for
  // codes: all whole numbers, or mostly so and with leading zeros, like postcodes.
  const std::string* obstacle() const {
    const auto wholes =
        static_cast<size_t>(std::count_if(labels.begin(), labels.end(), is_whole_number));
    if (wholes * 10 >= labels.size() * 9 &&
        std::any_of(labels.begin(), labels.end(), has_leading_zero)) {
      return nullptr;
    }
    const std::string* formatted = nullptr;
    for (const std::string& label : labels) {
      if (!std::isnan(parse_plain_number(label)) || !std::isnan(parse_time(label))) continue;
      if (possible_numbers(label).empty() && possible_times(label).empty()) return &label;
      if (!formatted) formatted = &label;
    }
    if (formatted) return formatted;
    const auto found = std::find_if_not(labels.begin(), labels.end(), is_whole_number);
    return found == labels.end() ? nullptr : &*found;
  }

  Texts labels;
  std::vector<bool> is_value;
};

bool is_bare_number(const std::string& cell) {
  return cell.empty() || (is_whole_number(trimmed(cell)) && !has_leading_zero(trimmed(cell)));
}

// Whether sorted whole numbers of one length look like codes, and not like salaries. The postcodes
// of a region lie close together, serial numbers have no gaps, and few of either are round.
bool look_like_long_codes(const Texts& labels) {
  const auto is_round = [](const std::string& label) { return label.back() == '0'; };
  const auto round = static_cast<size_t>(std::count_if(labels.begin(), labels.end(), is_round));
  if (round * 2 > labels.size()) return false;
  const double least = parse_number(labels.front()), greatest = parse_number(labels.back());
  return labels.front().size() >= kDigitsOfId || greatest <= 1.25 * least ||
         greatest - least + 1 == static_cast<double>(labels.size());
}

// Whole numbers may be quantities that are text by accident, as they are once the rows with markers
// have been dropped. Months, hours and other small codes cannot be told from those, but every
// subset of so few is searched, so little is lost by taking them for categories.
void refuse_doubtful_codes(const Texts& labels, const std::string& subject) {
  const auto is_small = [](const std::string& label) {
    const double value = parse_plain_number(label);
    return value >= 0 && value <= static_cast<double>(kFewLabels);
  };
  if (labels.size() <= kFewCodes || !may_be_quantities(labels) ||
      std::all_of(labels.begin(), labels.end(), is_small)) {
    return;
  }
  throw InputError(subject + " holds whole numbers as text, such as " + quoted(labels.back()) +
                   ", which may be quantities or codes; convert it to numbers, or make it a " +
                   "factor or Categorical to keep it as labels");
}

// polars leaves whole numbers as text if it meets a padded or a quoted empty cell.
void warn_of_padded_codes(const Column& column, size_t rows, const std::string& subject) {
  const Texts& cells = column.levels;
  if (!std::all_of(cells.begin(), cells.end(), is_bare_number) || count_values(cells) < 3) return;
  for (size_t row = 0; row < rows; ++row) {
    const u32 code = column.stored<u32>(row);
    if (code >= cells.size() || is_whole_number(cells[code])) continue;
    return column.host->warn(subject + " holds whole numbers as text, such as " +
                             quoted(cells[code]) + ", and was read as categories" + kRemedies);
  }
}

void refuse_many_values(const Spellings& spellings, const std::string& subject) {
  if (spellings.labels.size() <= kFewLabels || !spellings.are_mostly_values()) return;
  if (const std::string* obstacle = spellings.obstacle()) {
    throw InputError(subject + " looks like numbers or dates, but has cells such as " +
                     quoted(*obstacle) + " that cannot be read as the others are" + kRemedies);
  }
}

// Labels that look like numbers may be meant as categories if they are few, or if they come with
// many others. With only two, categories and numbers give the same splits.
void warn_of_values(const Spellings& spellings, const Column& column, size_t rows,
                    const std::string& subject) {
  if (spellings.values() < 3 || !spellings.obstacle()) return;
  Column coded = column;
  recode_to(coded, spellings.labels);
  size_t filled = 0, values = 0;
  for (size_t row = 0; row < rows; ++row) {
    const double position = coded.at(row);
    if (position >= 0) ++filled, values += spellings.is_value[static_cast<size_t>(position)];
  }
  if (values * 10 < filled * 9 && !spellings.are_mostly_values()) return;
  column.host->warn(subject + " looks like numbers or dates, but was read as categories because " +
                    "of cells such as " + quoted(*spellings.obstacle()) + kRemedies);
}

}  // namespace

Content content_of(const Texts& cells) {
  if (holds_only(cells, parse_plain_number)) {
    return are_codes(cells) ? Content::labels : Content::numbers;
  }
  // read.csv takes T and F for booleans, but F alone is more often a sex or a grade.
  const bool initials = contains(cells, "T") && contains(cells, "F");
  if (holds_only(cells, [&](std::string_view text) { return parse_boolean(text, initials); })) {
    return Content::booleans;
  }
  if (holds_only(cells, parse_time)) return Content::times;
  if (holds_only(cells, parse_duration) && count_values(cells) > kFewLabels) {
    return Content::durations;
  }
  return Content::labels;
}

std::string interpret_text(Column& column, size_t rows, const std::string& subject) {
  const Content content = content_of(column.levels);
  if (content != Content::labels) {
    const Kind kind = content == Content::times       ? Kind::time
                      : content == Content::durations ? Kind::duration
                                                      : Kind::number;
    parse_column(column, rows, kind);
    return "";
  }
  if (const std::optional<Readings> reading = settle_format(column.levels, subject)) {
    parse_column(column, rows, reading->kind, reading->formats[0]);
    return reading->formats[0];
  }
  warn_of_padded_codes(column, rows, subject);
  take_as_categories(column);
  const Texts labels = distinct_labels(column.levels);
  refuse_doubtful_codes(labels, subject);
  const Spellings spellings(labels);
  refuse_many_values(spellings, subject);
  warn_of_values(spellings, column, rows, subject);
  const auto has_words = [](const std::string& label) { return count_words(label) > 1; };
  if (std::any_of(labels.begin(), labels.end(), has_words) &&
      are_free_text(digest_cells(column, rows))) {
    read_as_text(column, rows);
    return "";
  }
  if (const auto twins = find_twin_labels(labels, *column.host)) {
    column.host->warn(subject + " has both " + quoted(twins->first) + " and " +
                      quoted(twins->second) + ", which were kept as two categories; spell them " +
                      "alike, or make it a factor or Categorical if they do differ");
  }
  return "";
}

bool may_be_quantities(const Texts& labels) {
  if (labels.empty() || !std::all_of(labels.begin(), labels.end(), is_bare_number)) return false;
  size_t shortest = labels.front().size(), longest = 0;
  for (const std::string& label : labels) {
    if (!is_digit(label.front())) return true;
    shortest = std::min(shortest, label.size()), longest = std::max(longest, label.size());
  }
  return longest <= kExactDigits &&
         (shortest < longest || longest < kDigitsOfCode || !look_like_long_codes(labels));
}

void take_as_categories(Column& column) {
  for (std::string& label : column.levels) {
    const std::string_view text = trimmed(label);
    if (text.size() < label.size()) label = std::string(text);
  }
  column.kind = Kind::category;
}

void refuse_formatted_values(const Texts& labels, const std::string& subject) {
  refuse_many_values(Spellings(labels), subject);
}

Numbers read_cells(const Texts& cells, Kind kind, const std::string& format) {
  if (!format.empty()) return read_formatted(cells, kind, format);
  Numbers values;
  for (const std::string& cell : cells) values.push_back(parse_as(kind, trimmed(cell)));
  return values;
}

std::optional<size_t> parse_column(Column& column, size_t rows, Kind kind,
                                   const std::string& format) {
  const Texts& cells = column.levels;
  Numbers values = read_cells(cells, kind, format);
  std::vector<bool> is_unreadable;
  for (size_t code = 0; code < cells.size(); ++code)
    is_unreadable.push_back(std::isnan(values[code]) && !is_missing_marker(cells[code]));
  if (std::find(is_unreadable.begin(), is_unreadable.end(), true) != is_unreadable.end()) {
    for (size_t row = 0; row < rows; ++row) {
      const u32 code = column.stored<u32>(row);
      if (code < values.size() && is_unreadable[code]) return row;
    }
  }
  values.push_back(kMissing);  // `recode` must not be empty, even if every cell is missing.
  column.kind = kind, column.recode = std::move(values);
  if (is_temporal(kind)) find_midnights_in_text(column);
  return std::nullopt;
}

}  // namespace vectorforge
