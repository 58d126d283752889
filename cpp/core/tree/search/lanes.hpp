// The search for small nodes, which sorts eight features at once, one in each lane of a SIMD
// vector.
#pragma once

#include "scan.hpp"

namespace vectorforge {

inline LaneSource lane_source(const RankView& ranks, Span<const DrawnFeature> picks) {
  LaneSource source{ranks.data(), ranks.stride(),     {},         picks.size,
                    true,         !ranks.is_cached(), kUnlimited, 0};
  for (size_t j = 0; j < picks.size; ++j) {
    source.offsets[j] = ranks.offset(picks[j].feature);
    source.adjacent &= source.offsets[j] == source.offsets[0] + j;
    source.lowest = std::min(source.lowest, source.offsets[j]);
    source.highest = std::max(source.highest, source.offsets[j]);
  }
  return source;
}

struct SortedLane {
  const Lanes<u32>* keys;
  size_t lane;

  u32 rank(size_t i) const { return (keys[i].lane[lane] ^ kSignBit) >> kPositionBits; }
  u32 position(size_t i) const { return keys[i].lane[lane] & (kLaneRows - 1); }
  bool is_cut(size_t i) const { return (keys[i].lane[lane] ^ keys[i + 1].lane[lane]) >= kLaneRows; }
};

// A lane in which only the cuts with a high enough estimate count.
struct ScreenedLane : SortedLane {
  const Lanes<float>* estimates;
  float cutoff;

  bool is_cut(size_t i) const { return estimates[i].lane[lane] >= cutoff; }
};

// Packs each row's deviation and weight into a word for the sweep. Returns null if they do not fit,
// or if a minimum leaf weight or a monotonic constraint applies, which the sweep cannot check.
template <class Scorer>
const i32* sweep_words(const Scorer& scorer, const BuildContext& context, size_t count,
                       i32* words) {
  if constexpr (Scorer::kSwept) {
    const i64 total = scorer.total_weight();
    if (count > 2 && count <= kLaneRows && total <= 4096 && context.min_leaf_weight == 0 &&
        context.options.monotonic.empty()) {
      const i32 step = 1 << bit_width(static_cast<u64>(total));
      // No set of rows deviates from the mean by more than a quarter of weight times range.
      const double scale = 0x1p32 / (step * static_cast<double>(total) * scorer.range());
      for (size_t i = 0; i < count; ++i) {
        words[i] = static_cast<i32>(scorer.deviation(i) * scale) * step +
                   static_cast<i32>(scorer.weight(i));
      }
      return words;
    }
  }
  return nullptr;
}

// Estimates every cut in single precision, and scores exactly only those that might be the best.
template <class Scorer>
void sweep_lanes(Search<Scorer>& search, Span<const DrawnFeature> picks) {
  SearchScratch& scratch = search.scratch;
  const size_t count = search.view.rows.size;
  const i32 total = static_cast<i32>(search.scorer.total_weight());
  const SweepInput input{search.words, bit_width(static_cast<u64>(total)), total,
                         static_cast<i32>(search.context.options.min_samples_leaf)};
  Lanes<float> best;
  search.context.kernels.sweep(scratch.lanes, count, picks.size, input, scratch.estimates, best);
  float top = search.top_estimate;
  for (size_t j = 0; j < picks.size; ++j) top = std::max(top, best.lane[j]);
  search.top_estimate = top;

  // Each word was truncated by under 1, so the root of an estimate is off by at most `error`.
  const float error = static_cast<float>(count + 1) / std::sqrt(static_cast<float>(total - 1));
  const float root = std::max(0.0f, std::sqrt(top) * (1 - 1e-5f) - 2 * error);
  const float cutoff = root * root;
  u32 open = 0;
  for (size_t j = 0; j < picks.size; ++j) open |= u32{best.lane[j] >= cutoff} << j;
  for (; open; open &= open - 1) {
    const size_t j = static_cast<size_t>(__builtin_ctz(open));
    scan_sorted(search, picks[j], ScreenedLane{{scratch.lanes, j}, scratch.estimates, cutoff});
  }
}

template <class Scorer>
void search_lanes(Search<Scorer>& search, Span<const DrawnFeature> picks) {
  const Kernels& kernels = search.context.kernels;
  const Span<const u32> rows = search.view.row_list();
  Lanes<u32>* lanes = search.scratch.lanes;
  kernels.gather(lane_source(search.context.ranks, picks), rows, rows.size, lanes);
  kernels.sort(lanes, rows.size, picks.size);
  if constexpr (Scorer::kSwept) {
    if (search.words) return sweep_lanes(search, picks);
  }
  for (size_t j = 0; j < picks.size; ++j) scan_sorted(search, picks[j], SortedLane{lanes, j});
}

}  // namespace vectorforge
