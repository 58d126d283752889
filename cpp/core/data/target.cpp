#include "target.hpp"

#include "../support/arithmetic.hpp"
#include "../support/text.hpp"
#include "cells.hpp"
#include "column_encoder.hpp"
#include "folding.hpp"
#include "text_rules.hpp"

#include <map>

namespace vectorforge {

namespace {

// A y with more distinct plain numbers than this is taken for a quantity, not for class codes.
constexpr size_t kMaxNumericClasses = 100;

// A model without a mode takes over kFewCodes whole numbers for classes only if they are
// consecutive, and have this many rows each on average.
constexpr size_t kRowsPerClassCode = 5;

const char kSuggestion[] = "; use mode=\"regression\", or give the labels as text";

[[noreturn]] void reject_value(const std::string& what, size_t row) {
  throw InputError("y has " + what + " value in " + row_name(row) +
                   "; drop or fill such rows before fitting");
}

[[noreturn]] void reject_unstated_mode(const std::string& what) {
  throw InputError("y has " + what + ", so it may not be classes; give mode=\"regression\" to " +
                   "predict a quantity, or mode=\"classification\" for classes");
}

// Whether cells of numbers are a few whole ones, as "0.0" and "1.0" are. It throws if they are, and
// one of them is spelled in two ways.
bool spell_class_codes(const Texts& cells) {
  std::map<double, const std::string*> spellings;
  const std::string* twin = nullptr;
  for (const std::string& cell : cells) {
    if (cell.empty()) continue;  // R lists the empty label even if no row has it.
    const double value = parse_plain_number(trimmed(cell));
    if (!std::isfinite(value) || value != std::floor(value)) return false;
    if (*spellings.try_emplace(value, &cell).first->second != cell) twin = &cell;
    if (spellings.size() > kFewCodes) return false;
  }
  if (!twin) return true;
  throw InputError("y has both " + quoted(*spellings[parse_plain_number(trimmed(*twin))]) +
                   " and " + quoted(*twin) +
                   ", which are one number; spell them alike, or convert y to numbers");
}

// Whether a y of plain text holds quantities. A few formatted labels, such as "10%" and "20%", are
// classes.
bool holds_quantities(const Texts& cells, Content content) {
  if (content == Content::numbers) return !spell_class_codes(cells);
  if (content != Content::labels || count_values(cells) <= kFewCodes) return false;
  return readings_of(cells).kind == Kind::number && settle_format(cells, "y");
}

// Makes a y of plain text read as numbers, if that is what it holds or what the mode needs.
void interpret_target(LabelColumn& y, Mode mode) {
  Content content = content_of(y.column.levels);
  if (content == Content::labels && count_values(y.column.levels) > kFewLabels &&
      readings_of(y.column.levels).kind == Kind::time) {
    content = Content::times;
  }
  if (mode == Mode::regression || !y.format.empty() || holds_quantities(y.column.levels, content)) {
    if (y.format.empty()) y.format = format_of_numbers(y.column.levels, "y");
    if (const auto row = parse_column(y.column, y.rows, Kind::number, y.format)) {
      throw InputError(
          "mode=\"regression\" needs a numeric y, but y holds text: " + row_name(*row) + " has " +
          quoted(y.column.levels[y.column.stored<u32>(*row)]));
    }
    y.kind = LabelKind::number;
  } else if (content == Content::times || content == Content::durations) {
    throw InputError(std::string("y holds ") + (content == Content::times ? "dates" : "durations") +
                     "; convert it to numbers for mode=\"regression\", or give " +
                     "mode=\"classification\" for classes");
  } else {
    Column labels = y.column;
    take_as_categories(labels);
    const Texts distinct = distinct_labels(std::move(labels.levels));
    refuse_formatted_values(distinct, "y");
    if (distinct.size() > kFewLabels && may_be_quantities(distinct))
      reject_unstated_mode("over " + std::to_string(kFewLabels) + " whole numbers as text");
  }
}

[[noreturn]] void reject_class_count() {
  throw InputError("y has more than " + std::to_string(kMaxClasses) + " classes, the limit");
}

}  // namespace

std::string Classes::label(size_t index) const {
  if (kind == LabelKind::text) return texts[index];
  if (kind == LabelKind::boolean) return numbers[index] != 0 ? "true" : "false";
  return format_number(numbers[index]);
}

std::optional<size_t> Classes::find(const std::string& label) const {
  const auto search = [](const auto& sorted, const auto& value) -> std::optional<size_t> {
    const auto found = std::lower_bound(sorted.begin(), sorted.end(), value);
    if (found == sorted.end() || *found != value) return std::nullopt;
    return static_cast<size_t>(found - sorted.begin());
  };
  if (kind == LabelKind::text) return search(texts, label);
  if (label == "TRUE" || label == "true") return search(numbers, 1.0);
  if (label == "FALSE" || label == "false") return search(numbers, 0.0);
  return search(numbers, parse_number(label));
}

Target::Target(Numbers derived) : copy_(std::move(derived)) { find_range(copy_.size(), {}); }

Target::Target(LabelColumn y, Mode mode) : name(std::move(y.name)) {
  if (y.column.kind == Kind::text && mode != Mode::classification) interpret_target(y, mode);
  format = y.format;
  presumes_classes_ = mode == Mode::unstated && y.kind == LabelKind::number;
  const bool classify =
      mode == Mode::automatic ? y.kind != LabelKind::number : mode != Mode::regression;
  if (y.kind == LabelKind::text) {
    if (!classify) throw InputError("mode=\"regression\" needs a numeric y, but y holds text");
    code_texts(y);
  } else {
    read_values(y);
    if (classify) code_numbers(y.rows, y.kind);
  }
  example_row.resize(classes.size());
  for (size_t row = class_of.size(); row-- > 0;) example_row[class_of[row]] = static_cast<u32>(row);
}

void Target::read_values(const LabelColumn& y) {
  const Column& column = y.column;
  const bool aligned = reinterpret_cast<std::uintptr_t>(column.data) % alignof(double) == 0;
  if (column.storage == Storage::float64 && column.stride == sizeof(double) && aligned) {
    borrowed_ = static_cast<const double*>(column.data);
  } else {
    copy_.resize(y.rows);
    column.read(0, y.rows, copy_.data());
  }
  const double* numbers = values();
  for (size_t row = 0; row < y.rows; ++row) {
    if (!std::isfinite(numbers[row]))
      reject_value(std::isnan(numbers[row]) ? "a missing" : "an infinite", row);
  }
  find_range(y.rows, {});
}

void Target::find_range(size_t rows, const Numbers& weights) {
  const double* numbers = values();
  double low = kInfinity, high = -kInfinity;
  for (size_t row = 0; row < rows; ++row) {
    if (!weights.empty() && weights[row] == 0) continue;
    if (numbers[row] < low) low = numbers[row], lowest_row_ = row;
    high = std::max(high, numbers[row]);
  }
  lowest = low, highest = high;
}

void Target::reject_lowest(const std::string& user, const std::string& expected) const {
  throw InputError(user + " needs y that is " + expected + ", but y has " + format_number(lowest) +
                   " in " + row_name(lowest_row_));
}

void Target::adopt_classes(const Classes& earlier) {
  std::vector<u32> positions;
  for (size_t k = 0; k < classes.size(); ++k) {
    const std::optional<size_t> found = earlier.find(classes.label(k));
    if (!found) {
      throw InputError("y has the class " + quoted(classes.label(k)) +
                       ", which the training rows lack");
    }
    positions.push_back(static_cast<u32>(*found));
  }
  for (u32& label : class_of) label = positions[label];
  classes = earlier, example_row.clear();
}

Target Target::of_rows(const std::vector<u32>& rows) const {
  Target part = *this;
  part.class_of = pick(class_of, rows);
  part.copy_.resize(is_classification() ? 0 : rows.size());
  for (size_t i = 0; i < part.copy_.size(); ++i) part.copy_[i] = values()[rows[i]];
  return part;
}

void Target::check_class_codes(size_t rows) const {
  const size_t count = classes.size();
  if (!presumes_classes_ || count <= kFewCodes) return;
  const double span = classes.numbers.back() - classes.numbers.front();
  if (span + 1 == static_cast<double>(count) && rows >= kRowsPerClassCode * count) return;
  reject_unstated_mode(std::to_string(count) + " distinct numbers in " +
                       counted(rows, "row", "rows"));
}

void Target::ignore_zero_weights(const Numbers& weights) {
  if (!weights.empty() && !is_classification()) find_range(weights.size(), weights);
}

int Target::scale_exponent() const {
  if (is_classification()) return 0;
  const double largest = std::max(std::fabs(lowest), std::fabs(highest));
  return largest == 0 ? 0 : exponent_above(largest) / 256 * 256;
}

void Target::code_numbers(size_t rows, LabelKind kind) {
  const bool are_plain = kind == LabelKind::number;
  Dictionary dictionary;
  class_of.resize(rows);
  if (!dictionary.encode(values(), rows, class_of.data(),
                         are_plain ? kMaxNumericClasses : kMaxClasses)) {
    if (!are_plain) reject_class_count();
    const std::string what = "over " + std::to_string(kMaxNumericClasses) + " distinct numbers";
    if (presumes_classes_) reject_unstated_mode(what);
    throw InputError("y has " + what + ", which is too many to take for classes" + kSuggestion);
  }
  const std::vector<u32> ranks = dictionary.ranks();
  classes.kind = kind == LabelKind::boolean ? kind : LabelKind::number;
  classes.numbers.resize(ranks.size() - 1);
  for (size_t row = 0; row < rows; ++row) {
    class_of[row] = ranks[class_of[row]] - 1;
    classes.numbers[class_of[row]] = values()[row] + 0.0;
  }
  for (const double label : classes.numbers) {
    if (are_plain && label != std::floor(label)) {
      const std::string what = "continuous values such as " + format_number(label);
      if (presumes_classes_) reject_unstated_mode(what);
      throw InputError("y has " + what + ", which cannot be classes" + kSuggestion);
    }
  }
  copy_ = {};
}

void Target::code_texts(LabelColumn& y) {
  const bool is_plain = y.column.kind == Kind::text;
  for (std::string& label : y.column.levels) {
    if (is_plain && trimmed(label).empty()) label.clear();
  }
  classes.kind = LabelKind::text;
  classes.texts = sorted_labels(y.column, y.rows);
  if (classes.size() > kMaxClasses) reject_class_count();
  if (!std::all_of(classes.texts.begin(), classes.texts.end(), is_valid_text)) {
    throw InputError("y has text with a NUL character or invalid UTF-8; check its encoding");
  }
  if (const auto twins =
          is_plain ? find_twin_labels(classes.texts, *y.column.host) : std::nullopt) {
    throw InputError("y has both " + quoted(twins->first) + " and " + quoted(twins->second) +
                     ", which differ only in case, space or encoding; spell them alike, or make " +
                     "y a factor or Categorical if they are different classes");
  }
  recode_to(y.column, classes.texts);
  class_of.resize(y.rows);
  for (size_t row = 0; row < y.rows; ++row) {
    const double code = y.column.at(row);
    if (std::isnan(code)) reject_value("a missing", row);
    class_of[row] = static_cast<u32>(code);
  }
}

}  // namespace vectorforge
