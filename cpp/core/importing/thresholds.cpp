#include "thresholds.hpp"

namespace vectorforge {

static bool is_set(const Record& arrays, const char* flag) {
  return arrays.numbers_in(flag) == Numbers{1};
}

// The greatest double that rounds to a float at or below the limit.
static double last_rounding_to(double limit) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  if (!(std::fabs(limit) < kLargest)) return limit;
  float below = static_cast<float>(limit);
  if (below > limit) below = std::nextafter(below, -kLargest);
  // A double halfway between two floats rounds to the even one.
  const double halfway = (double{below} + double{std::nextafter(below, kLargest)}) / 2;
  return static_cast<float>(halfway) == below ? halfway : std::nextafter(halfway, -kInfinity);
}

Comparison::Comparison(const Record& arrays)
    : is_strict_(is_set(arrays, "strict")),
      is_narrow_(is_set(arrays, "float32")),
      zeroes_tiny_(is_set(arrays, "tiny_is_zero")) {}

double Comparison::last_on_the_left(double threshold) const {
  constexpr double kTiny = 1e-35f;
  const double limit = is_strict_ ? std::nextafter(threshold, -kInfinity) : threshold;
  if (zeroes_tiny_ && std::fabs(limit) <= kTiny)
    return limit >= 0 ? kTiny : std::nextafter(-kTiny, -kInfinity);
  return is_narrow_ ? last_rounding_to(limit) : limit;
}

}  // namespace vectorforge
