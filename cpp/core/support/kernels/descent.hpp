// Takes a block of rows down a small tree, by applying every split to a bit for each row.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
struct Descent {
  using Bits = Vector<u64, Width>;
  static constexpr size_t kWords = kSetRows / 64;

  // One step of a transposition: the upper half of each field of `low`, whose fields have twice
  // `shift` bits, trades places with the lower half in `high`.
  static void trade(Bits& low, Bits& high, size_t shift) {
    const Bits moved = ((low >> shift) ^ high) & (~u64{0} / ((u64{1} << shift) + 1));
    low ^= moved << shift, high ^= moved;
  }

  // Transposes squares of 8 by 8 fields of `unit` bits.
  __attribute__((always_inline)) static void transpose_eight(Bits* rows, size_t unit) {
#pragma GCC unroll 3
    for (size_t gap = 4; gap > 0; gap /= 2) {
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k) {
        if (!(k & gap)) trade(rows[k], rows[k + gap], gap * unit);
      }
    }
  }

  template <size_t Unit>
  static void transpose_sets(RowSet* sets) {
    for (size_t word = 0; word < kWords; word += Width) {
      Bits rows[8];
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k) rows[k] = load<Bits>(sets[k * Unit].words + word);
      transpose_eight(rows, Unit);
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k) store(sets[k * Unit].words + word, rows[k]);
    }
  }

  static void look_up(const u64* table, const u32* entries, RowSet* sets) {
    for (size_t k = 0; k < 64; ++k) {
      const u32* first = entries + RowSet::row_of(k);
#pragma GCC unroll 8
      for (size_t word = 0; word < kWords; ++word) sets[k].words[word] = table[first[8 * word]];
    }
    for (size_t k = 0; k < 8; ++k) transpose_sets<8>(sets + k);
    for (size_t k = 0; k < 8; ++k) transpose_sets<1>(sets + 8 * k);
  }

  // Subtracting 1 makes a byte of 0 the highest.
  template <u8 Less>
  static void compare_bytes(const u8* cells, u8 limit, RowSet& set) {
    using Bytes = Vector<u8, 8 * Width>;
    const Bytes threshold = Bytes{} + static_cast<u8>(limit - Less);
    for (size_t word = 0; word < kWords; word += Width) {
      Bytes left{};
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k) {
        const auto goes_left = load<Bytes>(cells + 64 * k + 8 * word) - Less <= threshold;
        const u8 own_bit = static_cast<u8>(1 << k);
        const Bytes bit = Bytes{} + own_bit;
        // Only the widest instructions can add under a mask.
        left = Width == 8 ? (goes_left ? left + bit : left)
                          : left | (reinterpret_cast<Bytes>(goes_left) & bit);
      }
      store(set.words + word, ~left);
    }
  }

  static void compare(Span<const ByteTest> tests, size_t first, RowSet* sets) {
    for (const auto& [column, threshold, zero_goes_right] : tests) {
      zero_goes_right ? compare_bytes<1>(column + first, threshold, *sets)
                      : compare_bytes<0>(column + first, threshold, *sets);
      ++sets;
    }
  }

  // Turns the sets of the rows that have each bit into a byte for each row.
  __attribute__((always_inline)) static void write_bytes(Bits* bits, u8* bytes) {
    transpose_eight(bits, 1);
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) store(bytes + 64 * k, bits[k]);
  }

  // Each row takes the result of the one among 2^Count tests that its `sides` lead to.
  template <size_t Count>
  __attribute__((always_inline)) static Bits choose(const u32* level, const u64* sets,
                                                    const Bits* sides) {
    if constexpr (Count == 0) {
      return load<Bits>(sets + size_t{*level} * kWords);
    } else {
      const Bits left = choose<Count - 1>(level, sets, sides + 1),
                 right = choose<Count - 1>(level + (1 << (Count - 1)), sets, sides + 1);
      return left ^ ((left ^ right) & *sides);
    }
  }

  template <size_t Level = 0>
  __attribute__((always_inline)) static void find_sides(const u32* levels, size_t depth,
                                                        const u64* sets, Bits* sides) {
    if (Level == depth) return;
    sides[Level] = choose<Level>(levels + (1 << Level) - 1, sets, sides);
    if constexpr (Level < 7) find_sides<Level + 1>(levels, depth, sets, sides);
  }

  static void run_full(const u32* levels, size_t depth, const RowSet* tests, u8* leaves) {
#pragma GCC unroll 1
    for (size_t word = 0; word < kWords; word += Width) {
      Bits sides[8] = {};
      find_sides(levels, depth, reinterpret_cast<const u64*>(tests) + word, sides);
      write_bytes(sides, leaves + 8 * word);
    }
  }

  // from[i] is the set of rows whose leaf is number i or later. A row is in from[middle] if its
  // leaf lies past the split's subtree, or if it is within that and goes right.
  __attribute__((always_inline)) static void find_low_bytes(Span<const SetSplit> splits,
                                                            const RowSet* tests, RowSet* from,
                                                            u8* leaves) {
    const size_t count = splits.size + 1;
    for (size_t word = 0; word < kWords; word += Width) {
      store(from[0].words + word, ~Bits{});
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) store(from[count + i].words + word, Bits{});
    }
    for (const SetSplit& split : splits) {
      const u64 *test = tests[split.test].words, *within = from[split.first].words,
                *past = from[split.last + 1].words;
      u64* later = from[split.middle].words;
#pragma GCC unroll 4
      for (size_t word = 0; word < kWords; word += Width)
        store(later + word,
              load<Bits>(past + word) | (load<Bits>(within + word) & load<Bits>(test + word)));
    }
    // Bit b of a leaf's number flips at each multiple of 2^b that the number has reached.
    for (size_t word = 0; word < kWords; word += Width) {
      const auto at = [&](size_t i) { return load<Bits>(from[i].words + word); };
      Bits bits[8] = {};
      for (size_t i = 0; i < count; i += 8) {
        bits[0] ^= at(i + 1) ^ at(i + 3) ^ at(i + 5) ^ at(i + 7);
        bits[1] ^= at(i + 2) ^ at(i + 6), bits[2] ^= at(i + 4);
        const Bits eighth = at(i + 8);
#pragma GCC unroll 5
        for (size_t b = 3; b < 8; ++b)
          bits[b] ^= eighth & (0 - u64{(i + 8) % (size_t{1} << b) == 0});
      }
      bits[2] ^= bits[3], bits[1] ^= bits[2], bits[0] ^= bits[1];
      write_bytes(bits, leaves + 8 * word);
    }
  }

  static void run(Span<const SetSplit> splits, const RowSet* tests, u8* leaves) {
    RowSet from[256 + 8];
    find_low_bytes(splits, tests, from, leaves);
  }

  static void run_large(Span<const SetSplit> splits, const RowSet* tests, RowSet* from,
                        u32* leaves) {
    alignas(64) u8 low[kSetRows], high[kSetRows];
    find_low_bytes(splits, tests, from, low);
    for (size_t word = 0; word < kWords; word += Width) {
      Bits bits[8] = {};
      for (size_t i = 256; i <= splits.size; i += 256) {
#pragma GCC unroll 4
        for (size_t b = 0; b < 4; ++b)
          bits[b] ^= load<Bits>(from[i].words + word) & (0 - u64{i % (size_t{256} << b) == 0});
      }
      write_bytes(bits, high + 8 * word);
    }
    for (size_t i = 0; i < kSetRows; ++i) leaves[i] = u32{high[i]} << 8 | low[i];
  }

  static RowSet differ(const u8* leaves, const u8* others) {
    constexpr u64 kHighBits = 0x8080808080808080;
    RowSet rows;
    for (size_t word = 0; word < kWords; word += Width) {
      Bits found{};
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k) {
        const size_t at = 64 * k + 8 * word;
        const Bits gap = load<Bits>(leaves + at) ^ load<Bits>(others + at);
        found |= ((((gap & ~kHighBits) + ~kHighBits) | gap) & kHighBits) >> (7 - k);
      }
      store(rows.words + word, found);
    }
    return rows;
  }
};

}  // namespace
}  // namespace vectorforge
