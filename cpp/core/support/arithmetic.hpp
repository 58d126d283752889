// Arithmetic that gives the same bits on every platform and in any order of the rows.
#pragma once

#include "basics.hpp"

namespace vectorforge {

// The least e with |value| < 2^e, for a finite value (for subnormals and zero, -1022).
inline int exponent_above(double value) {
  return static_cast<int>((bit_cast<u64>(value) >> 52) & 0x7ff) - 1022;
}

// The same for the positive difference of two numbers, which may be subnormal or have overflowed.
inline int span_exponent(double span) {
  return span < 0x1p-1000 ? exponent_above(span * 0x1p64) - 64 : exponent_above(span);
}

// Multiplies by 2^exponent, which may itself lie outside the range of a double.
class PowerOfTwo {
 public:
  explicit PowerOfTwo(int exponent = 0)
      : first_(single(exponent / 2)), second_(single(exponent - exponent / 2)) {}

  double operator()(double value) const { return value * first_ * second_; }

 private:
  static double single(int exponent) {
    return bit_cast<double>(static_cast<u64>(std::clamp(exponent, -1022, 1023) + 1023) << 52);
  }

  double first_, second_;
};

// For a value below 2^126. It is within two ulps, and several times quicker than a cast.
inline double to_double(u128 value) {
  return static_cast<double>(static_cast<i64>(value >> 63)) * 0x1p63 +
         static_cast<double>(static_cast<i64>(static_cast<u64>(value) << 1 >> 1));
}

// The nearest number that has only `bits` significant bits. A subnormal or a huge one is left
// alone.
inline double shortened(double value, int bits) {
  if (!(std::fabs(value) > 0x1p-1022 && std::fabs(value) < 0x1p1023)) return value;
  const u64 step = u64{1} << (53 - bits);
  return bit_cast<double>((bit_cast<u64>(value) + step / 2) & ~(step - 1));
}

// Halfway between two numbers, without overflow.
inline double midpoint(double a, double b) {
  const double sum = a + b;
  return std::isfinite(sum) ? sum / 2 : a / 2 + b / 2;
}

// The natural logarithm of a positive, finite number, to about an ulp. libm's varies by platform.
double portable_log(double value);

// Half the Poisson deviance of (1 + excess) from 1, accurate for a tiny excess too.
double relative_deviance(double excess);

// A weighted mean, summed in 124-bit fixed point and rounded once. Weights total under 2^62.
class WideMean {
 public:
  explicit WideMean(double largest_magnitude = 1)
      : exponent_(exponent_above(largest_magnitude)), scale_(62 - exponent_) {}

  void add(double value, i64 weight) {
    const double scaled = scale_(value);
    const i64 high = static_cast<i64>(scaled);
    high_ += i128{high} * weight;
    low_ += i128{static_cast<i64>((scaled - static_cast<double>(high)) * 0x1p62)} * weight;
    weight_ += weight;
  }

  // The other must have been made with the same magnitude.
  void add(const WideMean& other) {
    high_ += other.high_, low_ += other.low_, weight_ += other.weight_;
  }

  double result() const;

 private:
  int exponent_;
  PowerOfTwo scale_;
  i128 high_ = 0, low_ = 0;
  i64 weight_ = 0;
};

// A non-negative rational number. A zero denominator means that no exact value is available.
struct Fraction {
  u128 numerator = 0;
  u64 denominator = 0;
};

// Negative, zero or positive as `a` is below, equal to or above `b`, exactly.
int compare(const Fraction& a, const Fraction& b);

}  // namespace vectorforge
