// The scores of the cuts between a feature's bins, in a boosted tree.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
struct CutScores {
  using Doubles = Vector<double, Width>;
  using Ints = Vector<i64, Width>;
  using Bits = Vector<u64, Width>;

  // Only the widest instructions convert 64-bit integers. The others convert each half exactly, and
  // their sum is rounded once, to the same result.
  static Doubles real(Bits bits) {
    if constexpr (Width == 8) return __builtin_convertvector(reinterpret_cast<Ints>(bits), Doubles);
    const Doubles high = reinterpret_cast<Doubles>((bits >> 32) ^ 0x4530000080000000),
                  low = reinterpret_cast<Doubles>((bits & 0xffffffff) | 0x4330000000000000);
    return (high - (0x1p84 + 0x1p63 + 0x1p52)) + low;
  }

  // Every second lane of two vectors.
  template <size_t First, size_t... Lane>
  static Bits pick_lanes(Bits low, Bits high, std::index_sequence<Lane...>) {
#ifdef __clang__
    return __builtin_shufflevector(low, high, (First + 2 * Lane)...);
#else
    return __builtin_shuffle(low, high, Bits{(First + 2 * Lane)...});
#endif
  }

  static double run(const void* sums, size_t count, const CutScoring& given, double* scores) {
    const CutScoring node = given;
    Doubles top = Doubles{} - kInfinity, left_over{};
    for (size_t j = 0; j < Width; ++j)
      left_over[j] = static_cast<double>(count) - static_cast<double>(j);
    for (size_t i = 0; i < count; i += Width, left_over -= static_cast<double>(Width)) {
      const char* first = static_cast<const char*>(sums) + 16 * i;
      const Bits low = load<Bits>(first), high = load<Bits>(first + sizeof(Bits));
      const Bits gradient =
          pick_lanes<0>(low, high, std::make_index_sequence<Width>()) - node.held_back[0];
      const Bits hessian =
          (pick_lanes<1>(low, high, std::make_index_sequence<Width>()) - node.held_back[1]) >>
          node.hessian_shift;
      const Doubles a = real(hessian) + node.l2,
                    b = real(static_cast<u64>(node.hessian) - hessian) + node.l2;
      const Doubles difference =
          real(gradient) * b - real(static_cast<u64>(node.gradient) - gradient) * a;
      const Doubles score = difference * difference / (a * b);
      store(scores + i, score);
      top = greater(top, left_over > 0 ? score : top);
    }
    double best = -kInfinity;
    for (size_t j = 0; j < Width; ++j) best = greater(best, top[j]);
    return best;
  }
};

}  // namespace
}  // namespace vectorforge
