// Included first by every core file.
#pragma once

// A fused multiply-add rounds once where the source rounds twice, so a compiler that is free to
// fuse would grow different trees on different machines. R's checks reject the equivalent flag.
#if defined(__clang__)
#pragma clang fp contract(off)
#else
#pragma GCC optimize("fp-contract=off")
#endif

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace vectorforge {

using std::size_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
__extension__ typedef __int128 i128;
__extension__ typedef unsigned __int128 u128;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// Bad data, a bad parameter or a bad model file. The message is shown to the user as it is.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A view of consecutive elements that someone else owns.
template <class T>
struct Span {
  T* data = nullptr;
  size_t size = 0;

  T* begin() const { return data; }
  T* end() const { return data + size; }
  T& operator[](size_t i) const { return data[i]; }
  Span first(size_t count) const { return {data, count}; }
  Span after(size_t count) const { return {data + count, size - count}; }
};

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline int bit_width(u64 value) { return value ? 64 - __builtin_clzll(value) : 0; }

// Calls visit(position) for each set bit, in ascending order.
template <class Visit>
void for_each_bit(const u64* words, size_t count, Visit visit) {
  for (size_t word = 0; word < count; ++word) {
    for (u64 bits = words[word]; bits; bits &= bits - 1)
      visit(64 * word + static_cast<size_t>(__builtin_ctzll(bits)));
  }
}

// The elements of `values` at the given positions, or none if it is empty.
template <class T>
std::vector<T> pick(const std::vector<T>& values, const std::vector<u32>& positions) {
  std::vector<T> picked(values.empty() ? 0 : positions.size());
  for (size_t i = 0; i < picked.size(); ++i) picked[i] = values[positions[i]];
  return picked;
}

inline size_t divide_up(size_t total, size_t part) { return (total + part - 1) / part; }

}  // namespace vectorforge
