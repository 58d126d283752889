#include "linear.hpp"

#include "../support/arithmetic.hpp"
#include "../support/text.hpp"
#include "stored.hpp"

namespace vectorforge {

namespace {

// Targets between 2^-500 and 2^500 leave room for any sum and any slope.
constexpr int kSafeExponent = 500;
// The error, as a share of the targets' size, that a coefficient's underflow may cause.
constexpr double kUnderflowTolerance = 1e-9;

double largest_magnitude(const Numbers& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

[[noreturn]] void reject_column(const std::string& name, const std::string& problem) {
  throw InputError("column " + quoted(name) + " " + problem + " for a float; rescale it");
}

}  // namespace

void prepare_linear_fit(const std::vector<Moments>& moments, Record& model) {
  Numbers& targets = model.numbers("fit.targets");
  const double largest = largest_magnitude(targets);
  const int size = largest > 0 ? exponent_above(largest) : 0;
  const int exponent = size - std::clamp(size, -kSafeExponent, kSafeExponent);
  if (exponent != 0) {
    std::transform(targets.begin(), targets.end(), targets.begin(), PowerOfTwo(-exponent));
  }
  model.numbers("fit.exponent") = {static_cast<double>(exponent)};
  Numbers& reach = model.numbers("fit.reach");
  for (const Moments& m : moments) {
    reach.push_back(std::max({m.highest - m.mean, m.mean - m.lowest, std::abs(m.mean)}));
  }
}

Record finish_linear_fit(const Record& fit) {
  const Texts& names = stored_texts(fit, "columns.name");
  const size_t width = names.size();
  const Numbers &sd = stored_numbers(fit, "sd", width), &levels = stored_numbers(fit, "levels");
  const Numbers& reach = stored_numbers(fit, "reach", width);
  const double* slope = stored_numbers(fit, "slopes", levels.size() * width).data();
  const int exponent = static_cast<int>(stored_numbers(fit, "exponent", 1)[0]);
  const double tolerance = kUnderflowTolerance * largest_magnitude(stored_numbers(fit, "targets"));

  Record result;
  Numbers &coefficients = result.numbers("coefficients"), &at_mean = result.numbers("at_mean");
  for (const double level : levels) {
    at_mean.push_back(std::ldexp(level, exponent));
    // This bounds the intercept, and the score of any row within the columns' ranges.
    double bound = std::abs(at_mean.back()), largest_term = 0;
    size_t largest_column = 0;
    for (size_t j = 0; j < width; ++j, ++slope) {
      // The powers of two are applied last and together, so only the result can leave the range.
      int sd_exponent = 0;
      const double ratio = *slope / std::frexp(sd[j], &sd_exponent);
      const double coefficient = std::ldexp(ratio, exponent - sd_exponent);
      if (!std::isfinite(coefficient)) {
        reject_column(names[j], "varies so little beside y that its coefficient is too large");
      }
      if (std::abs(std::ldexp(coefficient, sd_exponent - exponent) - ratio) > tolerance) {
        reject_column(names[j], "varies so much beside y that its coefficient is too small");
      }
      coefficients.push_back(coefficient);
      const double term = std::abs(coefficient) * reach[j];
      if (term > largest_term) largest_term = term, largest_column = j;
      bound += term;
    }
    if (!std::isfinite(bound)) {
      throw InputError("y is so large that the effect of column " + quoted(names[largest_column]) +
                       " on it overflows a float; rescale y");
    }
  }
  return result;
}

}  // namespace vectorforge
