#include "terms.hpp"

#include "cells.hpp"

namespace vectorforge {

namespace {

using Function = double (*)(double);

// R computed the training values with the C library's functions. The core's portable ones can
// differ from those in the last bit, which would move a row across a threshold.
Function rising_function(const std::string& name) {
  if (name == "log") return [](double x) { return std::log(x); };
  if (name == "log2") return [](double x) { return std::log2(x); };
  if (name == "log10") return [](double x) { return std::log10(x); };
  if (name == "log1p") return [](double x) { return std::log1p(x); };
  if (name == "sqrt") return [](double x) { return std::sqrt(x); };
  if (name == "exp") return [](double x) { return std::exp(x); };
  return nullptr;
}

std::function<double(double)> function_of(const std::string& step) {
  if (const Function rising = rising_function(step)) return rising;
  if (step == "square") return [](double x) { return x * x; };
  if (step == "abs") return [](double x) { return std::fabs(x); };
  const auto arithmetic = arithmetic_of(step);
  if (!arithmetic) return nullptr;
  return [symbol = arithmetic->first, b = arithmetic->second](double a) {
    return symbol == '+' ? a + b : symbol == '-' ? a - b : symbol == '*' ? a * b : a / b;
  };
}

}  // namespace

std::optional<std::pair<char, double>> arithmetic_of(const std::string& step) {
  if (step.size() < 3 || step.find_first_of("+-*/") != 0 || step[1] != ' ') return std::nullopt;
  const double number = parse_plain_number(std::string_view(step).substr(2));
  if (!std::isfinite(number) || (step[0] == '/' && number == 0)) return std::nullopt;
  return std::pair{step[0], number};
}

bool is_rising_function(const std::string& step) { return rising_function(step) != nullptr; }

double apply_step(const std::string& step, double x) { return function_of(step)(x); }

bool is_valid_term(const Term& term, Kind kind) {
  for (const std::string& step : term.steps) {
    if (!function_of(step) || (is_rising_function(step) && &step != &term.steps.back()))
      return false;
  }
  return !term.source.empty() &&
         (term.steps.empty() || kind == Kind::number || kind == Kind::empty);
}

void apply_steps(const Term& term, Numbers& values) {
  for (const std::string& step : term.steps)
    std::transform(values.begin(), values.end(), values.begin(), function_of(step));
}

void compute_term(const Term& term, Column& column, size_t rows) {
  auto values = std::make_shared<Numbers>(read_all(column, rows));
  apply_steps(term, *values);
  column = number_column(values->data());
  column.owner = std::move(values);
}

}  // namespace vectorforge
