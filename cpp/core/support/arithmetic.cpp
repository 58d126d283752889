#include "arithmetic.hpp"

#include "kernels/logarithm.hpp"

#include <utility>

namespace vectorforge {

namespace {

// The 192-bit product, as its upper 128 and lower 64 bits.
std::pair<u128, u64> multiply(u128 a, u64 b) {
  const u128 low = u128{static_cast<u64>(a)} * b;
  return {(a >> 64) * b + (low >> 64), static_cast<u64>(low)};
}

}  // namespace

double portable_log(double value) { return logarithm<u64>(value); }

double relative_deviance(double excess) {
  if (excess <= -1) return 1;
  if (std::fabs(excess) > 0.25) return (1 + excess) * portable_log(1 + excess) - excess;
  // The first-order terms are cancelled algebraically here, since subtracting them in floating
  // point would lose precision.
  const double s = excess / (2 + excess), z = s * s;
  return excess * s + 2 * (1 + excess) * s * z * atanh_tail(z);
}

double WideMean::result() const {
  const i128 total = high_ + (low_ >> 62);
  const i64 below = static_cast<i64>(low_ & ((i128{1} << 62) - 1));
  const i64 quotient = static_cast<i64>(total / weight_);
  const i64 remainder = static_cast<i64>(total - i128{quotient} * weight_);
  const double head = static_cast<double>(quotient);
  const double tail = static_cast<double>((i128{remainder} * (i128{1} << 62)) + below) * 0x1p-62 /
                      static_cast<double>(weight_);
  const double rest = static_cast<double>(quotient - static_cast<i64>(head)) + tail;
  return PowerOfTwo(exponent_ - 62)(head + rest);
}

int compare(const Fraction& a, const Fraction& b) {
  const auto left = multiply(a.numerator, b.denominator);
  const auto right = multiply(b.numerator, a.denominator);
  return (left > right) - (left < right);
}

}  // namespace vectorforge
