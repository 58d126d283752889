// A stable partition without branches, which also finds the two rows next to the cut.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// Isa::part(rows, goes_left, left, right) packs each side's rows at its pointer, may write a whole
// vector at both, and returns how many went left.
template <class Isa>
void partition(u32* all_rows, Span<const u32> ranks, Cut cut, u32* all_right, Partition& parts) {
  constexpr size_t kWidth = Isa::kWidth;
  using Ints = Vector<i32, kWidth>;
  constexpr i32 kNoRank = Partition::kNoRank;
  const u32* rows = all_rows + parts.count;
  u32 *lefts = all_rows + parts.left_count, *rights = all_right + (parts.count - parts.left_count);
  size_t i = 0, left = 0;
  u64 below = parts.below, above = parts.above;
  bool saw_missing = parts.saw_missing;

  if (ranks.size >= 4 * kWidth) {
    const i32 limit = static_cast<i32>(cut.rank), missing_right = cut.missing_left ? 0 : -1;
    Ints low{}, high = Ints{} + kNoRank, low_row{}, high_row{}, missing{};
    for (; i + kWidth <= ranks.size; i += kWidth) {
      const Ints row = load<Ints>(rows + i), rank = load<Ints>(ranks.data + i);
      const Ints is_above = rank > limit, is_missing = rank == 0;
      const Ints as_low = rank & ~is_above, as_high = is_above ? rank : Ints{} + kNoRank;
      low_row = as_low > low ? row : low_row;
      high_row = as_high < high ? row : high_row;
      low = greater(low, as_low);
      high = lesser(high, as_high);
      missing |= is_missing;
      const Ints goes_left = ~(is_above | (is_missing & missing_right));
      left += Isa::part(row, goes_left, lefts + left, rights + (i - left));
    }
    for (size_t j = 0; j < kWidth; ++j) {
      below = greater(below, static_cast<u64>(low[j]) << 32 | static_cast<u32>(low_row[j]));
      above = lesser(above, static_cast<u64>(high[j]) << 32 | static_cast<u32>(high_row[j]));
      saw_missing |= missing[j] != 0;
    }
  }
  const u32 least = cut.missing_left ? 0 : 1;
  for (; i < ranks.size; ++i) {
    const u32 row = rows[i], rank = ranks.data[i];
    const u64 item = u64{rank} << 32 | row, is_below = -u64{rank <= cut.rank};
    below = greater(below, item & is_below);
    above = lesser(above, item | is_below);
    saw_missing |= rank == 0;
    lefts[left] = rights[i - left] = row;
    left += rank - least < cut.rank + 1 - least;
  }
  parts = {parts.count + ranks.size, parts.left_count + left, saw_missing, below, above};
}

// The portable equivalent of the SIMD compress instructions.
template <size_t Width>
struct ElementByElement {
  static constexpr size_t kWidth = Width;

  static size_t part(Vector<i32, Width> rows, Vector<i32, Width> goes_left, u32* left, u32* right) {
    size_t count = 0;
#pragma GCC unroll 16
    for (size_t j = 0; j < Width; ++j) {
      left[count] = right[j - count] = static_cast<u32>(rows[j]);
      count += static_cast<size_t>(goes_left[j] & 1);
    }
    return count;
  }
};

}  // namespace
}  // namespace vectorforge
