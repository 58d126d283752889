// The kernels that make one pass over lanes: gather, bucket and sweep.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
struct LaneScan {
  using Ints = Vector<i32, Width>;
  using Ranks = Vector<u32, Width>;
  using Floats = Vector<float, Width>;

  static constexpr size_t kPrefetchRows = 32;

  template <size_t Count>
  static void gather_scattered(const LaneSource source, Span<const u32> rows, size_t count,
                               Lanes<u32>* ranks) {
    for (size_t i = 0; i < count; ++i) {
      if (i + kPrefetchRows < rows.size && source.is_far) {
        const u32* ahead = source.ranks + rows.data[i + kPrefetchRows] * source.stride;
        __builtin_prefetch(ahead + source.lowest), __builtin_prefetch(ahead + source.highest);
      }
      const u32* row = source.ranks + rows.data[i] * source.stride;
#pragma GCC unroll 8
      for (size_t j = 0; j < Count; ++j) ranks[i].lane[j] = row[source.offsets[j]];
    }
  }

  static void gather(const LaneSource& source, Span<const u32> rows, size_t count,
                     Lanes<u32>* ranks) {
    if (!source.adjacent) {
      if (source.count <= 4) return gather_scattered<4>(source, rows, count, ranks);
      if (source.count <= 6) return gather_scattered<6>(source, rows, count, ranks);
      return gather_scattered<kLanes>(source, rows, count, ranks);
    }
    const u32* first = source.ranks + source.offsets[0];
    const size_t stride = source.stride;
    for (size_t i = 0; i < count; ++i) {
      if (i + kPrefetchRows < rows.size) {
        const u32* ahead = first + rows.data[i + kPrefetchRows] * stride;
        __builtin_prefetch(ahead), __builtin_prefetch(ahead + kLanes - 1);
      }
      for (size_t j = 0; j < kLanes; j += Width) {
        store(ranks[i].lane + j, load<Ranks>(first + rows.data[i] * stride + j));
      }
    }
  }

  static void bucket(Lanes<u32>* ranks, size_t count, const Bucketing& bucketing) {
    for (size_t j = 0; j < kLanes; j += Width) {
      const Ints low = load<Ints>(bucketing.low.lane + j);
      const Ints shift = load<Ints>(bucketing.shift.lane + j);
      const Ints last = load<Ints>(bucketing.last.lane + j);
      const Ints base = load<Ints>(bucketing.base.lane + j);
      const i32 width = static_cast<i32>(bucketing.width);
      for (size_t i = 0; i < count; ++i) {
        const Ints rank = load<Ints>(ranks[i].lane + j);
        const Ints present = lesser((greater(rank, low) - low) >> shift, last) + 1;
        store(ranks[i].lane + j, base + (present & (rank != 0)) * width);
      }
    }
  }

  // `word` is the sum of the words of the rows on the left.
  static Floats estimate(Ints word, const SweepInput& input) {
    const Ints left = word & (((Ints{} + 1) << input.weight_bits) - 1);
    const Floats deviation = __builtin_convertvector(word >> input.weight_bits, Floats);
    return deviation * deviation /
           __builtin_convertvector(left * (input.total_weight - left), Floats);
  }

  template <bool HasMissing>
  static Floats sweep_lanes(const Lanes<u32>* keys, i32 count, size_t j, const SweepInput input,
                            Lanes<float>* estimates) {
    const Floats none = Floats{} - 1;
    const i32 most_rows = count - input.min_rows;
    Floats best = none;
    Ints left{}, missing{}, present_rows{};
    Ranks rank = load<Ranks>(keys[0].lane + j) >> kPositionBits;
    for (i32 i = 0; i < count; ++i) {
      const Ranks next = load<Ranks>(keys[i + 1].lane + j) >> kPositionBits;
      const Ints word = load<Ints>(estimates[i].lane + j);
      left += word;
      Floats value = i + 1 >= input.min_rows && i < most_rows ? estimate(left, input) : none;
      if (HasMissing) {
        const Ints is_missing = rank == (kSignBit >> kPositionBits);
        missing += word & is_missing;
        present_rows += 1 + is_missing;
        const Ints legal = (present_rows >= input.min_rows) & (present_rows <= most_rows);
        value = greater(value, legal ? estimate(left - missing, input) : none);
      }
      value = rank == next ? none : value;
      store(estimates[i].lane + j, value);
      best = greater(best, value);
      rank = next;
    }
    return best;
  }

  template <size_t Count>
  static void look_up_words(const Lanes<u32>* keys, size_t count, const i32* words,
                            Lanes<float>* out) {
    for (size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (size_t j = 0; j < Count; ++j) {
        store(out[i].lane + j, words[keys[i].lane[j] & (kLaneRows - 1)]);
      }
    }
  }

  static void sweep(const Lanes<u32>* keys, size_t count, size_t lanes, const SweepInput& input,
                    Lanes<float>* estimates, Lanes<float>& best) {
    if constexpr (Width > 4) {
      if (lanes <= 4) return LaneScan<4>::sweep(keys, count, lanes, input, estimates, best);
    }
    // `estimates` holds the rows' words, in sorted order, until the sweep overwrites them.
    (lanes <= 4 ? look_up_words<4> : look_up_words<kLanes>)(keys, count, input.words, estimates);
    bool has_missing = false;
    for (size_t j = 0; j < lanes; ++j) has_missing |= (keys[0].lane[j] ^ kSignBit) < kLaneRows;
    const i32 rows = static_cast<i32>(count);
    for (size_t j = 0; j < lanes; j += Width) {
      store(best.lane + j, has_missing ? sweep_lanes<true>(keys, rows, j, input, estimates)
                                       : sweep_lanes<false>(keys, rows, j, input, estimates));
    }
  }
};

}  // namespace
}  // namespace vectorforge
