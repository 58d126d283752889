#include "term_steps.hpp"

#include "../data/terms.hpp"
#include "formulas.hpp"

namespace vectorforge {

namespace {

double least_argument(const std::string& function) {
  return function == "exp" ? -kInfinity : function == "log1p" ? -1 : 0;
}

// Doubles as integers that have the same order, and back.
constexpr u64 kSign = u64{1} << 63;
u64 rank_of(double value) {
  const u64 bits = bit_cast<u64>(value);
  return bits & kSign ? ~bits : bits | kSign;
}
double value_at(u64 rank) { return bit_cast<double>(rank & kSign ? rank ^ kSign : ~rank); }

}  // namespace

Value term_argument(const Term& term, Value x) {
  Program& program = *x.program;
  for (const std::string& step : term.steps) {
    if (const auto arithmetic = arithmetic_of(step)) {
      const auto [symbol, b] = *arithmetic;
      x = symbol == '+' ? x + b : symbol == '-' ? x - b : symbol == '*' ? x * b : x / b;
    } else if (step == "square") {
      x = x * x;
    } else if (step == "abs") {
      x = if_above(program.constant(0), x, 0 - x, x);
    } else if (least_argument(step) > -kInfinity) {
      x = if_above(program.constant(least_argument(step)), x, program.constant(kMissing), x);
    }
  }
  return x;
}

Value term_value(const Term& term, Value x) {
  if (term.steps.empty() || !is_rising_function(term.steps.back())) return x;
  const std::string& function = term.steps.back();
  Program& program = *x.program;
  // Databases raise errors where the result is infinite or underflows, so they are not asked there.
  const double least = function == "exp" ? argument_threshold(term, 0) : least_argument(function);
  const double greatest = argument_threshold(term, std::numeric_limits<double>::max());
  const Value low = program.constant(least), high = program.constant(greatest);
  const Value none = program.constant(kMissing), infinity = program.constant(kInfinity);
  const Value within = if_above(x, high, none, if_above(x, low, x, none));
  const Value if_low = if_above(infinity, x, program.constant(apply_step(function, least)), none);
  const Value if_not_high = if_above(x, low, call_function(function, within), if_low);
  return if_above(x, high, infinity, if_not_high);
}

double argument_threshold(const Term& term, double threshold) {
  if (term.steps.empty() || !is_rising_function(term.steps.back())) return threshold;
  const std::string& function = term.steps.back();
  const double least = least_argument(function);
  if (threshold == kInfinity) return threshold;
  if (apply_step(function, least) > threshold) return least - 1;
  u64 low = rank_of(least), high = rank_of(kInfinity);
  while (high - low > 1) {
    const u64 middle = low + (high - low) / 2;
    (apply_step(function, value_at(middle)) <= threshold ? low : high) = middle;
  }
  return value_at(low);
}

}  // namespace vectorforge
