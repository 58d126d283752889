// A bitonic sorting network over whole vectors, which sorts every lane at once without a branch.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
class LaneSort {
 public:
  static void run(Lanes<u32>* ranks, size_t count, size_t lanes) {
    for (size_t first = 0; first < lanes; first += Width) LaneSort(ranks, first).sort(count);
  }

 private:
  using Keys = Vector<i32, Width>;
  using Ranks = Vector<u32, Width>;

  LaneSort(Lanes<u32>* rows, size_t first) : lanes_(rows->lane + first) {}

  Keys get(size_t i) const { return load<Keys>(lanes_ + i * kLanes); }
  void put(size_t i, Keys keys) const { store(lanes_ + i * kLanes, keys); }

  static void order(Keys& a, Keys& b) {
    const Keys low = lesser(a, b);
    b = greater(a, b);
    a = low;
  }

  void order_at(size_t i, size_t j) const {
    Keys a = get(i), b = get(j);
    order(a, b);
    put(i, a), put(j, b);
  }

  // Applies a network to eight consecutive rows, held in registers.
  template <class Network>
  void in_registers(size_t i, Network network) const {
    Keys a = get(i), b = get(i + 1), c = get(i + 2), d = get(i + 3);
    Keys e = get(i + 4), f = get(i + 5), g = get(i + 6), h = get(i + 7);
    network(a, b, c, d, e, f, g, h);
    put(i, a), put(i + 1, b), put(i + 2, c), put(i + 3, d);
    put(i + 4, e), put(i + 5, f), put(i + 6, g), put(i + 7, h);
  }

  struct SortEight {
    void operator()(Keys& a, Keys& b, Keys& c, Keys& d, Keys& e, Keys& f, Keys& g, Keys& h) const {
      order(a, b), order(c, d), order(a, c), order(b, d), order(b, c);
      order(e, f), order(g, h), order(e, g), order(f, h), order(f, g);
      order(a, e), order(b, f), order(c, g), order(d, h);
      order(c, e), order(d, f), order(b, c), order(d, e), order(f, g);
    }
  };

  struct MergeEight {
    void operator()(Keys& a, Keys& b, Keys& c, Keys& d, Keys& e, Keys& f, Keys& g, Keys& h) const {
      order(a, e), order(b, f), order(c, g), order(d, h);
      order(a, c), order(b, d), order(e, g), order(f, h);
      order(a, b), order(c, d), order(e, f), order(g, h);
    }
  };

  // Every comparison puts the lesser key first, so one that reaches past the end changes nothing.
  void merge(size_t begin, size_t half, size_t end) const {
    const size_t middle = begin + half;
    for (size_t j = middle; j < end; ++j) order_at(2 * middle - 1 - j, j);
    for (size_t gap = half / 2; gap >= 8; gap /= 2) {
      for (size_t upper = begin + gap; upper < end; upper += 2 * gap) {
        const size_t stop = upper + gap < end ? upper + gap : end;
        for (size_t j = upper; j < stop; ++j) order_at(j - gap, j);
      }
    }
    for (size_t i = begin; i < end; i += 8) in_registers(i, MergeEight{});
  }

  void sort(size_t count) const {
    const Keys last = Keys{} + 0x7fffffff;
    Ranks position = Ranks{} + kSignBit;
    for (size_t i = 0; i < count; ++i, position += 1) {
      put(i, reinterpret_cast<Keys>(reinterpret_cast<Ranks>(get(i)) << kPositionBits ^ position));
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) put(count + i, last);
    const size_t padded = (count + 7) / 8 * 8;
    for (size_t i = 0; i < padded; i += 8) in_registers(i, SortEight{});
    for (size_t half = 8; half < padded; half *= 2) {
      for (size_t begin = 0; begin + half < padded; begin += 2 * half) {
        merge(begin, half, begin + 2 * half < padded ? begin + 2 * half : padded);
      }
    }
  }

  u32* lanes_;
};

}  // namespace
}  // namespace vectorforge
