// Takes a block of rows down a small tree, by testing every split on all of them.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// A row holds the number of the leftmost leaf that it can still reach. The splits come in preorder,
// so a row is at a split just when that number is the split's own first leaf.
template <size_t Width>
struct Descent {
  using Bytes = Vector<signed char, Width>;
  using Leaves = Vector<u8, Width>;
  static constexpr size_t kVectors = 8;

  template <bool kHasMasks>
  static void descend(Span<const ByteTest> tests, const u8* planes, u8* out) {
    for (size_t first = 0; first < kByteRows; first += kVectors * Width) {
      Leaves leaves[kVectors] = {};
      for (const ByteTest& test : tests) {
        const u8* plane = planes + test.offset + first;
        const Bytes mask = Bytes{} + static_cast<signed char>(test.mask);
        const Bytes threshold = Bytes{} + static_cast<signed char>(test.threshold);
        const Leaves own = Leaves{} + test.first_leaf, step = Leaves{} + test.left_leaves;
#pragma GCC unroll 8
        for (size_t v = 0; v < kVectors; ++v) {
          Bytes cells = load<Bytes>(plane + v * Width);
          if (kHasMasks) cells &= mask;
          leaves[v] += reinterpret_cast<Leaves>(leaves[v] == own) &
                       (reinterpret_cast<Leaves>(cells > threshold) & step);
        }
      }
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) store(out + first + v * Width, leaves[v]);
    }
  }

  static void run(Span<const ByteTest> tests, bool has_masks, const u8* planes, u8* leaves) {
    (has_masks ? descend<true> : descend<false>)(tests, planes, leaves);
  }
};

}  // namespace
}  // namespace vectorforge
