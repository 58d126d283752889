// Finding the items of a list that are equal, in one pass.
#pragma once

#include "random.hpp"

#include <vector>

namespace vectorforge {

// For each of `count` items, the position of the first item that equals it, which may be its own.
// hash(i) must be well mixed, and are_equal(i, j) is asked only of items whose hashes agree.
template <class Hash, class Equal>
std::vector<u32> first_equal(size_t count, Hash hash, Equal are_equal) {
  constexpr size_t kAhead = 16;
  const int bits = bit_width(count + count / 2 + 1);
  const size_t last_slot = (size_t{1} << bits) - 1;
  // A slot has an item's position plus 1, and above that a part of its hash. 0 is a free slot.
  std::vector<u64> slots(last_slot + 1);
  std::vector<u32> firsts(count);
  for (size_t i = 0; i < count; ++i) {
    if (i + kAhead < count) __builtin_prefetch(&slots[hash(i + kAhead) & last_slot]);
    const u64 own = hash(i);
    size_t slot = own & last_slot;
    while (slots[slot] &&
           !((slots[slot] ^ own) >> 32 == 0 && are_equal(i, static_cast<u32>(slots[slot]) - 1)))
      slot = (slot + 1) & last_slot;
    if (!slots[slot]) slots[slot] = own >> 32 << 32 | (i + 1);
    firsts[i] = static_cast<u32>(slots[slot]) - 1;
  }
  return firsts;
}

// The same for numbers, none of which is -0.
inline std::vector<u32> first_equal(const std::vector<double>& values) {
  return first_equal(
      values.size(), [&](size_t i) { return Random(bit_cast<u64>(values[i])).next(); },
      [&](size_t i, size_t j) { return values[i] == values[j]; });
}

}  // namespace vectorforge
