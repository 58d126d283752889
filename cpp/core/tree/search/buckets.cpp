#include "buckets.hpp"

namespace vectorforge {

namespace {
constexpr size_t kProbeRows = 16;
}

RankSpan Buckets::span_of(const u8* marks) const {
  const auto next_mark = [&, end = marks + count()](u32 from) {
    const void* found = std::memchr(marks + from, 1, static_cast<size_t>(end - marks) - from);
    return static_cast<u32>((found ? static_cast<const u8*>(found) : end) - marks);
  };
  const u32 lowest = next_mark(1);
  u32 before_gap = lowest, after_gap = lowest, previous = lowest;
  for (u32 bucket; (bucket = next_mark(previous + 1)) < count(); previous = bucket) {
    if (bucket - previous > after_gap - before_gap) before_gap = previous, after_gap = bucket;
  }
  if (lowest + count() - previous > after_gap - before_gap)
    before_gap = previous, after_gap = lowest;
  const u32 first = after_gap == 1 ? 1 : top_rank(after_gap - 1) + 1;
  return {first, top_rank(before_gap) - first};
}

size_t bucket_budget(size_t rows, size_t words) {
  // Finer buckets take longer to scan, and coarser ones leave more rows to sort.
  const size_t balanced = static_cast<size_t>(3 * std::sqrt(static_cast<double>(rows)));
  return std::min({balanced, size_t{512}, 2 * rows / words});
}

void plan_buckets(const BuildContext& context, Span<const u32> rows, Span<const DrawnFeature> picks,
                  const LaneSource& source, size_t words, Buckets* plans) {
  const size_t budget = std::max<size_t>(2, bucket_budget(rows.size, words));
  const size_t exact_budget = std::max(2 * budget, std::min<size_t>(rows.size / 3, 4096) / words);
  Lanes<u32> probes[kProbeRows];
  bool probed = false;
  for (size_t j = 0; j < picks.size; ++j) {
    const u32 highest = std::max(1u, context.ranks.highest(picks[j].feature));
    plans[j] = {1, 0, highest - 1, true};
    if (highest <= exact_budget || !needs_score_bounds(rows.size, context.options)) continue;

    if (!probed) {
      u32 probe_rows[kProbeRows];
      for (size_t i = 0; i < kProbeRows; ++i) {
        probe_rows[i] = rows[(2 * i + 1) * rows.size / (2 * kProbeRows)];
      }
      context.kernels.gather(source, {probe_rows, kProbeRows}, kProbeRows, probes);
      probed = true;
    }
    size_t lowest_count = 0;
    u32 below = highest - 1, high = 1;  // rank 0 (missing) wraps round below, so min skips it
    for (const Lanes<u32>& probe : probes) {
      below = std::min(below, probe.lane[j] - 1);
      high = std::max(high, probe.lane[j]);
      lowest_count += probe.lane[j] == 1;
    }
    u32 low = std::min(below + 1, high);
    const u32 margin = (high - low) / 4 + 1;
    low -= std::min(margin, low - 1);
    high = std::min(highest, high + margin);
    const u32 shift = static_cast<u32>(bit_width((high - low) / budget));
    // A common lowest value, such as zero, would otherwise be sorted along with its neighbours.
    const i32 start = lowest_count > 1 ? 2 - (1 << shift) : static_cast<i32>(low);
    plans[j] = {start, shift, static_cast<u32>(static_cast<i32>(high) - start) >> shift, false};
  }
}

}  // namespace vectorforge
