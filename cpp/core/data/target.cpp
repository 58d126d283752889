#include "target.hpp"

#include "../support/arithmetic.hpp"
#include "../support/text.hpp"
#include "column_encoder.hpp"

namespace vectorforge {

namespace {

// A y with more distinct plain numbers than this is taken for a quantity, not for class codes.
constexpr size_t kMaxNumericClasses = 100;

const char kSuggestion[] = "; use mode=\"regression\", or give the labels as text";

[[noreturn]] void reject_value(const std::string& what, size_t row) {
  throw InputError("y has " + what + " value in row " + std::to_string(row + 1) +
                   " (counting from 1); drop or fill such rows before fitting");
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

Target::Target(LabelColumn y, Mode mode) {
  const bool classify =
      mode == Mode::automatic ? y.kind != LabelKind::number : mode == Mode::classification;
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
  double low = kInfinity, high = -kInfinity;
  for (size_t row = 0; row < y.rows; ++row) {
    if (!std::isfinite(numbers[row]))
      reject_value(std::isnan(numbers[row]) ? "a missing" : "an infinite", row);
    low = std::min(low, numbers[row]);
    high = std::max(high, numbers[row]);
  }
  lowest = low, highest = high;
}

void Target::ignore_zero_weights(const Numbers& weights) {
  if (weights.empty() || is_classification()) return;
  lowest = kInfinity, highest = -kInfinity;
  for (size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) continue;
    lowest = std::min(lowest, values()[row]), highest = std::max(highest, values()[row]);
  }
}

int Target::scale_exponent() const {
  if (is_classification()) return 0;
  const double largest = std::max(std::fabs(lowest), std::fabs(highest));
  return largest == 0 ? 0 : exponent_above(largest) / 256 * 256;
}

void Target::code_numbers(size_t rows, LabelKind kind) {
  const bool may_be_quantities = kind == LabelKind::number;
  Dictionary dictionary;
  class_of.resize(rows);
  if (!dictionary.encode(values(), rows, class_of.data(),
                         may_be_quantities ? kMaxNumericClasses : kMaxClasses)) {
    if (!may_be_quantities) reject_class_count();
    throw InputError("y has over " + std::to_string(kMaxNumericClasses) +
                     " distinct numbers, which is too many to take for classes" + kSuggestion);
  }
  const std::vector<u32> ranks = dictionary.ranks();
  classes.kind = kind == LabelKind::boolean ? kind : LabelKind::number;
  classes.numbers.resize(ranks.size() - 1);
  for (size_t row = 0; row < rows; ++row) {
    class_of[row] = ranks[class_of[row]] - 1;
    classes.numbers[class_of[row]] = values()[row] + 0.0;
  }
  for (const double label : classes.numbers) {
    if (may_be_quantities && label != std::floor(label)) {
      throw InputError("y has continuous values such as " + format_number(label) +
                       ", which cannot be classes" + kSuggestion);
    }
  }
  copy_ = {};
}

void Target::code_texts(LabelColumn& y) {
  classes.kind = LabelKind::text;
  classes.texts = sorted_labels(y.column, y.rows);
  if (classes.size() > kMaxClasses) reject_class_count();
  if (!std::all_of(classes.texts.begin(), classes.texts.end(), is_valid_text)) {
    throw InputError("y has text with a NUL character or invalid UTF-8; check its encoding");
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
