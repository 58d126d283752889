// exp, to about an ulp and with the same bits everywhere. libm's varies by platform.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
struct Exponential {
  using Doubles = Vector<double, Width>;
  using Bits = Vector<u64, Width>;

  // x = k log 2 + r, with |r| at most half of log 2, where Taylor's series converges quickly.
  static Doubles of(Doubles x) {
    constexpr double kRounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
    x = lesser(greater(x, Doubles{} - 708), Doubles{} + 709);
    const Doubles shifted = x * 1.4426950408889634 + kRounder, k = shifted - kRounder;
    const Doubles r = (x - k * 0x1.62e42fee00000p-1) - k * 0x1.a39ef35793c76p-33;
    const Doubles r2 = r * r, r4 = r2 * r2;
    const Doubles low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
    const Doubles middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
    const Doubles high =
        (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600 + r * (1. / 6227020800));
    const Doubles series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    return series * reinterpret_cast<Doubles>((reinterpret_cast<Bits>(shifted) + 1023) << 52);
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
