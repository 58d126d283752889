// Seeded random numbers that are the same on every platform.
#pragma once

#include "basics.hpp"

#include <string_view>

namespace vectorforge {

// What a stream of random numbers is for. Changing these values would change the model that a seed
// gives.
enum class Purpose : u64 {
  tree = 1,
  left_child,
  right_child,
  cut = 5,
  folds,
  sampling,
  permutation,
  booster,
  calibration,
  features
};

// SplitMix64. The standard library's distributions differ between platforms, so none is used.
class Random {
 public:
  explicit Random(u64 seed = 0) : state_(seed) {}

  // An independent stream. Hashing keeps neighbouring seeds and indices unrelated.
  Random derive(Purpose purpose, u64 index = 0) const {
    return Random(mix(mix(state_ + kStep * static_cast<u64>(purpose)) + kStep * index));
  }

  u64 next() { return mix(state_ += kStep); }

  // Uniform on [0, bound), with a bias under bound / 2^64.
  size_t below(size_t bound) { return static_cast<size_t>((u128{next()} * bound) >> 64); }

  // Uniform on [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class T>
  void shuffle(Span<T> items) {
    for (size_t i = items.size; i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr u64 kStep = 0x9e3779b97f4a7c15;

  static u64 mix(u64 z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  u64 state_;
};

// A whole number below 2^53, the same on every platform.
inline double hash_of_text(std::string_view text) {
  u64 hash = 0;
  for (const char byte : text) hash = Random(hash + static_cast<u8>(byte)).next();
  return static_cast<double>(hash >> 11);
}

}  // namespace vectorforge
