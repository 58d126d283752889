// exp, to about an ulp and with the same bits everywhere. libm's varies by platform.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// x = k log 2 + r, with |r| at most half of log 2, where Taylor's series converges quickly. The two
// steps take any type with arithmetic, so that an exported model can repeat them.
constexpr double kLeastExponent = -708, kGreatestExponent = 709;
constexpr double kRounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits

// k + kRounder.
template <class Number>
Number shifted_power(Number x) {
  return x * 1.4426950408889634 + kRounder;
}

// exp(x) / 2^k.
template <class Number>
Number exp_of_remainder(Number x, Number k) {
  const Number r = (x - k * 0x1.62e42fee00000p-1) - k * 0x1.a39ef35793c76p-33;
  const Number r2 = r * r, r4 = r2 * r2;
  const Number low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
  const Number middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
  const Number high =
      (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600 + r * (1. / 6227020800));
  return 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
}

template <size_t Width>
struct Exponential {
  using Doubles = Vector<double, Width>;
  using Bits = Vector<u64, Width>;

  static Doubles of(Doubles x) {
    x = lesser(greater(x, Doubles{} + kLeastExponent), Doubles{} + kGreatestExponent);
    const Doubles shifted = shifted_power(x);
    return exp_of_remainder(x, shifted - kRounder) *
           reinterpret_cast<Doubles>((reinterpret_cast<Bits>(shifted) + 1023) << 52);
  }

  static void run(Span<double> values) {
    size_t i = 0;
    for (; i + Width <= values.size; i += Width)
      store(values.data + i, of(load<Doubles>(values.data + i)));
    for (; i < values.size; ++i) values.data[i] = of(Doubles{} + values.data[i])[0];
  }
};

}  // namespace
}  // namespace vectorforge
