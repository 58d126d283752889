// log, to about an ulp and with the same bits everywhere. libm's varies by platform.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// (atanh(s) / s - 1) / s^2 as a series in z = s^2, for |s| <= 0.172.
template <class Number>
Number atanh_tail(Number z) {
  const Number z2 = z * z, z4 = z2 * z2;
  const Number low = (1. / 3 + z * (1. / 5)) + z2 * (1. / 7 + z * (1. / 9));
  const Number middle = (1. / 11 + z * (1. / 13)) + z2 * (1. / 15 + z * (1. / 17));
  return low + z4 * (middle + z4 * (1. / 19 + z * (1. / 21)));
}

template <class To, class From>
To recast(From from) {
  return load<To>(&from);
}

// Takes a double and a u64, or vectors of them. The value must be positive and finite.
template <class Bits, class Number>
Number logarithm(Number value) {
  const auto is_subnormal = value < std::numeric_limits<double>::min();
  const Bits bits = recast<Bits>(is_subnormal ? value * 0x1p64 : value);
  // value = m * 2^e with m in [sqrt(1/2), sqrt(2)), and log m = 2 atanh((m - 1) / (m + 1)).
  constexpr u64 kRootOfHalf = 0x3fe6a09e667f3bcd, kBias = u64{1024} << 52;
  const Bits raised = (bits + (kBias - kRootOfHalf)) >> 52;  // e + 1024
  const Number m = recast<Number>(bits + kBias - (raised << 52));
  const Number e = recast<Number>(raised | 0x4330000000000000) - (0x1p52 + 1024);
  const Number s = (m - 1) / (m + 1), z = s * s;
  return (is_subnormal ? e - 64 : e) * 0.69314718055994531 + (2 * s + 2 * s * z * atanh_tail(z));
}

template <size_t Width>
void take_logarithms(Span<double> values) {
  using Doubles = Vector<double, Width>;
  size_t i = 0;
  for (; i + Width <= values.size; i += Width)
    store(values.data + i, logarithm<Vector<u64, Width>>(load<Doubles>(values.data + i)));
  for (; i < values.size; ++i) values.data[i] = logarithm<u64>(values.data[i]);
}

}  // namespace
}  // namespace vectorforge
