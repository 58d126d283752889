#include "target.hpp"

#include "../support/text.hpp"
#include "column_encoder.hpp"

namespace vectorforge {

namespace {

// More distinct numbers than this are taken for prices rather than labels.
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

void reject_for_mode(const Parameters& parameters, const std::string& name, const Target& target) {
  parameters.reject(
      name, target.is_classification()
                ? "one for classification, unless you give mode=\"regression\""
                : "left out or one for regression, unless you give mode=\"classification\"");
}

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

Target::Target(Response response, size_t rows, Parameters& parameters) {
  if (response.rows != rows) {
    throw InputError("X has " + counted(rows, "row", "rows") + ", but y has " +
                     counted(response.rows, "value", "values"));
  }
  const size_t mode = parameters.choice("mode", {"auto", "classification", "regression"});
  const bool classify = mode == 0 ? response.kind != LabelKind::number : mode == 1;
  parameters.kept.texts("mode") = {classify ? "classification" : "regression"};

  if (response.kind == LabelKind::text) {
    if (!classify) throw InputError("mode=\"regression\" needs a numeric y, but y holds text");
    code_texts(response);
  } else {
    read_values(response);
    if (classify) code_numbers(rows, response.kind);
  }
  example_row.resize(classes.size());
  for (size_t row = class_of.size(); row-- > 0;) example_row[class_of[row]] = static_cast<u32>(row);
}

void Target::read_values(const Response& response) {
  const Column& column = response.column;
  const bool aligned = reinterpret_cast<std::uintptr_t>(column.data) % alignof(double) == 0;
  if (column.storage == Storage::float64 && column.stride == sizeof(double) && aligned) {
    borrowed_ = static_cast<const double*>(column.data);
  } else {
    copy_.resize(response.rows);
    column.read(0, response.rows, copy_.data());
  }
  const double* y = values();
  double low = kInfinity, high = -kInfinity;
  for (size_t row = 0; row < response.rows; ++row) {
    if (!std::isfinite(y[row])) reject_value(std::isnan(y[row]) ? "a missing" : "an infinite", row);
    low = std::min(low, y[row]);
    high = std::max(high, y[row]);
  }
  lowest = low, highest = high;
}

void Target::ignore_weightless(const Numbers& weights) {
  if (weights.empty() || is_classification()) return;
  lowest = kInfinity, highest = -kInfinity;
  for (size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) continue;
    lowest = std::min(lowest, values()[row]), highest = std::max(highest, values()[row]);
  }
}

void Target::code_numbers(size_t rows, LabelKind kind) {
  const bool unsure = kind == LabelKind::number;
  Dictionary dictionary;
  class_of.resize(rows);
  if (!dictionary.encode(values(), rows, class_of.data(),
                         unsure ? kMaxNumericClasses : kMaxClasses)) {
    if (!unsure) reject_class_count();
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
    if (unsure && label != std::floor(label)) {
      throw InputError("y has continuous values such as " + format_number(label) +
                       ", which cannot be classes" + kSuggestion);
    }
  }
  copy_ = {};
}

void Target::code_texts(Response& response) {
  classes.kind = LabelKind::text;
  classes.texts = sorted_labels(response.column, response.rows);
  if (classes.size() > kMaxClasses) reject_class_count();
  if (!std::all_of(classes.texts.begin(), classes.texts.end(), is_valid_text)) {
    throw InputError("y has text with a NUL character or invalid UTF-8; check its encoding");
  }
  recode_to(response.column, classes.texts);
  class_of.resize(response.rows);
  for (size_t row = 0; row < response.rows; ++row) {
    const double code = response.column.at(row);
    if (std::isnan(code)) reject_value("a missing", row);
    class_of[row] = static_cast<u32>(code);
  }
}

}  // namespace vectorforge
