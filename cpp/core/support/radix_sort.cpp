#include "radix_sort.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr int kMaxDigitBits = 11;

void insertion_sort(u64* items, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    const u64 item = items[i];
    size_t place = i;
    for (; place > 0 && items[place - 1] > item; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

template <int Passes>
u64* sort_in_passes(u64* items, u64* spare, size_t count, int key_bits) {
  const int digit_bits = (key_bits + Passes - 1) / Passes;
  const u32 digits = u32{1} << digit_bits, mask = digits - 1;
  u32 starts[Passes][size_t{1} << (Passes < 4 ? kMaxDigitBits : 8)];
  for (auto& pass : starts) std::memset(pass, 0, digits * sizeof(u32));
  for (size_t i = 0; i < count; ++i) {
    const u32 key = key_of(items[i]);
#pragma GCC unroll 4
    for (int pass = 0; pass < Passes; ++pass) ++starts[pass][(key >> pass * digit_bits) & mask];
  }
  for (int pass = 0; pass < Passes; ++pass) {
    u32* next = starts[pass];
    const int shift = 32 + pass * digit_bits;
    if (next[(items[0] >> shift) & mask] == count) continue;
    for (u32 digit = 0, total = 0; digit < digits; ++digit) {
      const u32 size = next[digit];
      next[digit] = total;
      total += size;
    }
    for (size_t i = 0; i < count; ++i) {
      const u64 item = items[i];
      spare[next[(item >> shift) & mask]++] = item;
    }
    std::swap(items, spare);
  }
  return items;
}

// One pass on the top bits leaves parts that fit in the cache, where the other passes are cheap.
u64* sort_by_parts(u64* items, u64* spare, size_t count, int key_bits) {
  const int low_bits = 2 * kMaxDigitBits, shift = 32 + low_bits;
  std::vector<size_t> ends(size_t{1} << (key_bits - low_bits));
  const u64 mask = ends.size() - 1;
  for (size_t i = 0; i < count; ++i) ++ends[items[i] >> shift & mask];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  for (size_t i = 0; i < count; ++i) spare[ends[items[i] >> shift & mask]++] = items[i];
  size_t begin = 0;
  for (const size_t end : ends) {
    const u64* sorted = radix_sort(spare + begin, items, end - begin, low_bits);
    if (sorted == items) std::copy_n(items, end - begin, spare + begin);
    begin = end;
  }
  return spare;
}

}  // namespace

u64* radix_sort(u64* items, u64* spare, size_t count, int key_bits) {
  if (count <= 24) {
    insertion_sort(items, count);
    return items;
  }
  // Tables often come in the order of some column, and on other input this stops at once.
  if (std::is_sorted(items, items + count)) return items;
  if (count > 100'000 && key_bits > 2 * kMaxDigitBits)
    return sort_by_parts(items, spare, count, key_bits);
  // Each pass also pays for its table of digit counts, so small inputs use narrower digits.
  const int digit_bits = std::clamp(bit_width(count), 7, kMaxDigitBits);
  if (key_bits <= digit_bits) return sort_in_passes<1>(items, spare, count, key_bits);
  if (key_bits <= 2 * digit_bits) return sort_in_passes<2>(items, spare, count, key_bits);
  if (key_bits <= 3 * digit_bits) return sort_in_passes<3>(items, spare, count, key_bits);
  return sort_in_passes<4>(items, spare, count, key_bits);
}

}  // namespace vectorforge
