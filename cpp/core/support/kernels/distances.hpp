// Distances between rows. Each lane holds one row, so a sum has the same order at any width.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// `Width` doubles, or twice as many floats, fill a register.
template <size_t Width>
struct Distances {
  using Doubles = Vector<double, Width>;
  using Floats = Vector<float, 2 * Width>;

  template <size_t Count>
  static void try_centres(const double* lanes, size_t width, const double* centres, size_t first,
                          Doubles& best, Doubles& label) {
    Doubles sums[Count] = {};
    for (size_t j = 0; j < width; ++j) {
      const Doubles values = load<Doubles>(lanes + j * kLanes);
#pragma GCC unroll 4
      for (size_t c = 0; c < Count; ++c) {
        const Doubles gap = values - centres[(first + c) * width + j];
        sums[c] += gap * gap;
      }
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < Count; ++c) {
      label = sums[c] < best ? Doubles{} + static_cast<double>(first + c) : label;
      best = lesser(sums[c], best);
    }
  }

  static void nearest(const double* panels, size_t rows, size_t width, const double* centres,
                      size_t count, double* distances, double* labels) {
    for (size_t row = 0; row < rows; row += Width) {
      const double* lanes = panels + row / kLanes * kLanes * width + row % kLanes;
      Doubles best = Doubles{} + kInfinity, label{};
      size_t c = 0;
      for (; c + 4 <= count; c += 4) try_centres<4>(lanes, width, centres, c, best, label);
      for (; c < count; ++c) try_centres<1>(lanes, width, centres, c, best, label);
      store(distances + row, best), store(labels + row, label);
    }
  }

  static size_t screen(const float* queries, const float* limits, size_t width, const float* rows,
                       size_t first, size_t last, float* scores) {
    constexpr size_t kHalf = 2 * Width;
    for (; first < last; first += kScreenRows) {
      const float* group = rows + first * (width + 1);
      Vector<i32, kHalf> passed{};
      for (size_t lane = 0; lane < kScreenQueries; lane += 2 * kHalf) {
        Floats low[kScreenRows], high[kScreenRows];
#pragma GCC unroll 4
        for (size_t r = 0; r < kScreenRows; ++r) {
          low[r] = high[r] = group[r * (width + 1) + width] - Floats{};
        }
        for (size_t j = 0; j < width; ++j) {
          const Floats a = load<Floats>(queries + j * kScreenQueries + lane);
          const Floats b = load<Floats>(queries + j * kScreenQueries + lane + kHalf);
#pragma GCC unroll 4
          for (size_t r = 0; r < kScreenRows; ++r) {
            const float value = group[r * (width + 1) + j];
            low[r] += a * value, high[r] += b * value;
          }
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < kScreenRows; ++r) {
          store(scores + r * kScreenQueries + lane, low[r]);
          store(scores + r * kScreenQueries + lane + kHalf, high[r]);
        }
        passed |=
            lesser(lesser(low[0], low[1]), lesser(low[2], low[3])) <= load<Floats>(limits + lane);
        passed |= lesser(lesser(high[0], high[1]), lesser(high[2], high[3])) <=
                  load<Floats>(limits + lane + kHalf);
      }
      const auto words = reinterpret_cast<Vector<u64, Width>>(passed);
      u64 any = 0;
#pragma GCC unroll 8
      for (size_t i = 0; i < Width; ++i) any |= words[i];
      if (any) break;
    }
    return first;
  }
};

}  // namespace
}  // namespace vectorforge
