// A stable partition without branches, which also finds the two rows next to the cut.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

// Isa::part(rows, goes_left, left, right) packs each side's rows at its pointer, may write a whole
// vector at both, and returns how many went left.
template <class Isa>
Partition partition(Span<u32> rows, const u32* ranks, Cut cut, u32* spare) {
  constexpr size_t kWidth = Isa::kWidth;
  using Ints = Vector<i32, kWidth>;
  constexpr i32 kNoRank = 0x7fffffff;
  size_t i = 0, left = 0;
  // Each of these packs rank << 32 | row, so that one comparison selects both.
  u64 below = 0, above = ~u64{0};
  bool saw_missing = false;

  if (rows.size >= 4 * kWidth) {
    const i32 limit = static_cast<i32>(cut.rank), missing_right = cut.missing_left ? 0 : -1;
    Ints low{}, high = Ints{} + kNoRank, low_row{}, high_row{}, missing{};
    for (; i + kWidth <= rows.size; i += kWidth) {
      const Ints row = load<Ints>(rows.data + i), rank = load<Ints>(ranks + i);
      const Ints is_above = rank > limit, is_missing = rank == 0;
      const Ints as_low = rank & ~is_above, as_high = is_above ? rank : Ints{} + kNoRank;
      low_row = as_low > low ? row : low_row;
      high_row = as_high < high ? row : high_row;
      low = greater(low, as_low);
      high = lesser(high, as_high);
      missing |= is_missing;
      const Ints goes_left = ~(is_above | (is_missing & missing_right));
      left += Isa::part(row, goes_left, rows.data + left, spare + (i - left));
    }
    for (size_t j = 0; j < kWidth; ++j) {
      below = greater(below, static_cast<u64>(low[j]) << 32 | static_cast<u32>(low_row[j]));
      above = lesser(above, static_cast<u64>(high[j]) << 32 | static_cast<u32>(high_row[j]));
      saw_missing |= missing[j] != 0;
    }
  }
  const u32 least = cut.missing_left ? 0 : 1;
  for (; i < rows.size; ++i) {
    const u32 row = rows.data[i], rank = ranks[i];
    const u64 item = u64{rank} << 32 | row, is_below = -u64{rank <= cut.rank};
    below = greater(below, item & is_below);
    above = lesser(above, item | is_below);
    saw_missing |= rank == 0;
    rows.data[left] = spare[i - left] = row;
    left += rank - least < cut.rank + 1 - least;
  }
  __builtin_memcpy(rows.data + left, spare, (rows.size - left) * sizeof(u32));
  return {left, saw_missing, static_cast<u32>(below), static_cast<u32>(above),
          above >> 32 < kNoRank};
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
