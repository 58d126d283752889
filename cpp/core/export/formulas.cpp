#include "formulas.hpp"

#include "../data/cells.hpp"
#include "../data/matching.hpp"
#include "../support/kernels/exponential.hpp"
#include "../support/text.hpp"

#include <unordered_set>

namespace vectorforge {

Value read_column(Program& program, const ExportedColumn& column, const Feature& feature) {
  if (!column.input) {
    if (!has_levels(feature.kind)) return column.value;
    throw InputError(
        "an export cannot read the numbers that a step gives as the categories of column " +
        quoted(feature.name));
  }
  // Several terms of a formula may read one input.
  Feature& input = program.inputs[*column.input];
  const Kind kind = feature.kind == Kind::empty ? Kind::number : feature.kind;
  if (input.kind != Kind::empty && (input.kind != kind || input.format != feature.format))
    throw InputError("an export cannot read column " + quoted(input.name) + " in two ways");
  input.kind = kind, input.format = feature.format;
  return program.add(Op::input, {}, {static_cast<double>(*column.input)});
}

static Texts other_spellings(const std::string& label) {
  if (label == "TRUE") return {"true", "True", "1"};
  if (label == "FALSE") return {"false", "False", "0"};
  if (is_whole_number(label) && !has_leading_zero(label)) return {label + ".0"};
  if (label.size() == 10 && !std::isnan(parse_time(label))) return {label + " 00:00:00"};
  return {};
}

const std::vector<u32>& space_code_points() {
  static const std::vector<u32> points = [] {
    std::vector<u32> found;
    for (u32 point = 1; point < 0x10000; ++point) {
      if (trimmed(utf8_of(point)).empty()) found.push_back(point);
    }
    return found;
  }();
  return points;
}

std::string utf8_of(u32 point) {
  const auto byte = [](u32 bits) { return static_cast<char>(bits); };
  const char last = byte(0x80 | (point & 63));
  if (point < 0x80) return {byte(point)};
  if (point < 0x800) return {byte(0xc0 | point >> 6), last};
  return {byte(0xe0 | point >> 12), byte(0x80 | (point >> 6 & 63)), last};
}

// A target tries a cell without its space, and SQL tries its value too. So a level that has no
// number of its own is still listed if it has such space, or could pass for a listed level. All
// times are listed if any is, since together they show the zone of the fit.
static void add_twins(const Feature& feature, std::vector<std::pair<std::string, double>>& numbers,
                      double other) {
  const auto key_of = [](const std::string& label) {
    if (!std::isnan(parse_time(trimmed(label)))) return std::string("time");
    const std::string value = value_key(label, false);
    return value.empty() ? " " + std::string(trimmed(label)) : value;
  };
  std::unordered_set<std::string> listed, keys;
  for (const auto& [label, number] : numbers) listed.insert(label), keys.insert(key_of(label));
  for (const std::string& level : feature.levels) {
    if (!listed.count(level) && (trimmed(level) != level || keys.count(key_of(level))))
      numbers.emplace_back(level, other);
  }
}

Value look_up(Value label, const Feature& feature,
              std::vector<std::pair<std::string, double>> numbers, double other, double missing) {
  add_twins(feature, numbers, other);
  const std::unordered_set<std::string> levels(feature.levels.begin(), feature.levels.end());
  for (size_t k = numbers.size(); k-- > 0;) {
    for (const std::string& spelling : other_spellings(numbers[k].first)) {
      if (!levels.count(spelling)) numbers.push_back({spelling, numbers[k].second});
    }
  }
  std::sort(numbers.begin(), numbers.end());
  Step step{Op::lookup};
  for (auto& [text, number] : numbers) {
    if (text.empty() || (!step.labels.empty() && step.labels.back() == text)) continue;
    step.labels.push_back(std::move(text)), step.numbers.push_back(number);
  }
  step.numbers.push_back(other), step.numbers.push_back(missing);
  return label.program->add(std::move(step), {label});
}

Value if_above(Value a, Value b, Value then, Value otherwise) {
  return a.program->add(Op::above, {a, b, then, otherwise});
}

Value exponential(Value x) {
  Program& program = *x.program;
  const Value least = program.constant(kLeastExponent),
              greatest = program.constant(kGreatestExponent);
  // The exp of so small a number is 1. Its powers would underflow, which PostgreSQL calls an error.
  const Value tiny = program.constant(0x1p-60), minus_tiny = program.constant(-0x1p-60);
  const Value if_not_positive = if_above(minus_tiny, x, if_above(least, x, least, x), x - x);
  x = if_above(x, tiny, if_above(x, greatest, greatest, x), if_not_positive);
  const Value k = shifted_power(x) - kRounder;
  const Value series = exp_of_remainder(x, k);
  return series * program.add(Op::power_of_two, {k});
}

Values softmax(const Values& scores) {
  const Value highest = scores[0].program->add(Op::largest, scores);
  Values shares;
  for (const Value score : scores) shares.push_back(exponential(score - highest));
  Value total = shares[0];
  for (size_t k = 1; k < shares.size(); ++k) total = total + shares[k];
  for (Value& share : shares) share = share / total;
  return shares;
}

Value likeliest(const Values& shares) {
  Program& program = *shares[0].program;
  Values arguments{program.add(Op::largest, shares)};
  arguments.insert(arguments.end(), shares.begin(), shares.end());
  return program.add(Op::first_largest, arguments);
}

void add_class_outputs(const Classes& classes, const std::string& target, Value position,
                       const Values& shares, bool may_be_missing) {
  std::vector<ProgramOutput>& outputs = position.program->outputs;
  const std::string name = target.empty() ? "prediction" : "prediction_" + target;
  outputs.push_back({ProgramOutput::prediction, name, position.id, classes, may_be_missing});
  const std::string stem = target.empty() ? "probability_" : "probability_" + target + "=";
  for (size_t k = 0; k < shares.size(); ++k)
    outputs.push_back({ProgramOutput::probability, stem + classes.label(k), shares[k].id});
}

}  // namespace vectorforge
