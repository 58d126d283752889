// The histogram search for large nodes, which is exact but sorts almost nothing.
//
// One pass sums the rows into buckets of adjacent ranks. That scores every cut between buckets, and
// gives an upper bound on the scores of the cuts inside each. Only buckets whose bound reaches the
// best score are sorted and scanned row by row. A feature with few values gets a bucket for each
// value, and needs no sorting.
#pragma once

#include "buckets.hpp"
#include "lanes.hpp"

namespace vectorforge {

// The most features that share one pass over the rows.
inline constexpr size_t kMaxFeaturesPerPass = 8 * kLanes;

// From this many rows on, threads share a histogram by rows. Each then reads only its own part of
// memory, and no bucket is sorted until every feature of the pass has contributed to the best
// score.
inline constexpr size_t kMinRowsToShareHistogram = 16384;

template <class Scorer>
class HistogramSearch {
 public:
  HistogramSearch(Search<Scorer>& search, Span<const DrawnFeature> picks)
      : search_(search),
        scratch_(search.scratch),
        rows_(search.view.row_list()),
        picks_(picks),
        words_(search.scorer.words()),
        // Rows are counted only if min_samples_leaf needs it and the weights are not the counts.
        counts_rows_(search.context.options.min_samples_leaf > 1 &&
                     static_cast<size_t>(search.scorer.total_weight()) != rows_.size),
        all_rows_(counts_rows_ ? rows_.size : static_cast<size_t>(search.scorer.total_weight())) {}

  void run() {
    fill();
    scratch_.open_buckets.clear();
    size_t ends[kMaxFeaturesPerPass];
    for (size_t j = 0; j < picks_.size; ++j) {
      if (!has_earlier_twin(j)) {
        for_each_side(j, [&](bool missing_left) {
          plans_[j].exact ? scan_buckets<true>(j, missing_left)
                          : scan_buckets<false>(j, missing_left);
        });
      }
      ends[j] = scratch_.open_buckets.size();
    }
    const auto refine = [&](Search<Scorer>& search, size_t j) {
      const size_t begin = j ? ends[j - 1] : 0;
      if (!mark_buckets(search, j, {scratch_.open_buckets.data() + begin, ends[j] - begin})) return;
      const SortedItems sorted = sort_marked(search.scratch, j);
      for_each_side(j, [&](bool missing_left) { scan_marked(search, j, missing_left, sorted); });
      search.worker.tick(rows_.size);
    };
    if (is_shared()) return share_search(search_, picks_.size, refine);
    for (size_t j = 0; j < picks_.size; ++j) refine(search_, j);
  }

 private:
  using Scan = typename Scorer::Scan;

  bool is_shared() const {
    return rows_.size >= kMinRowsToShareHistogram && search_.worker.pool.has_idle();
  }
  // A feature with the ranks of one that was drawn before it can only tie with that, and lose.
  bool has_earlier_twin(size_t lane) const {
    const RankView& ranks = search_.context.ranks;
    const DrawnFeature pick = picks_[lane];
    return ranks.has_twins() && search_.context.options.monotonic.empty() &&
           std::any_of(picks_.begin(), picks_.end(), [&](DrawnFeature other) {
             return other.order < pick.order && ranks.are_twins(other.feature, pick.feature);
           });
  }
  size_t slot(size_t lane, u32 bucket) const { return bases_[lane] + bucket * words_; }
  const u64* bin(size_t lane, u32 bucket) const {
    return scratch_.bins.data() + slot(lane, bucket);
  }

  template <size_t Count>
  static void add_rows(const Scorer& scorer, const Lanes<u32>* slots, size_t first, size_t count,
                       u64* bins) {
    for (size_t i = 0; i < count; ++i) {
      const auto row = scorer.row(first + i);
#pragma GCC unroll 8
      for (size_t j = 0; j < Count; ++j) Scorer::add(bins + slots[i].lane[j], row);
    }
  }

  struct LaneGroup {
    LaneSource source;
    Bucketing bucketing;
  };

  // Lays out the bins of up to eight features, from `size` on.
  LaneGroup plan_group(size_t first, size_t& size) {
    const Span<const DrawnFeature> picks =
        picks_.after(first).first(std::min(kLanes, picks_.size - first));
    LaneGroup group{lane_source(search_.context.ranks, picks),
                    {{}, {}, {}, {}, static_cast<u32>(words_)}};
    plan_buckets(search_.context, rows_, picks, group.source, words_, plans_ + first);
    for (size_t j = 0; j < picks.size; ++j) {
      const Buckets& plan = plans_[first + j];
      group.bucketing.low.lane[j] = static_cast<u32>(plan.low);
      group.bucketing.shift.lane[j] = plan.shift;
      group.bucketing.last.lane[j] = plan.last;
      group.bucketing.base.lane[j] = bases_[first + j] = static_cast<u32>(size);
      size += plan.count() * words_;
    }
    return group;
  }

  void fill_group(const LaneGroup& group, size_t begin, size_t end, Worker& worker, u64* bins,
                  u32* bin_rows) const {
    static constexpr decltype(&add_rows<1>) kAdders[] = {add_rows<1>, add_rows<2>, add_rows<3>,
                                                         add_rows<4>, add_rows<5>, add_rows<6>,
                                                         add_rows<7>, add_rows<8>};
    const Kernels& kernels = search_.context.kernels;
    const size_t lanes = group.source.count;
    Lanes<u32>* slots = search_.context.scratch[worker.index].lanes;
    for (size_t first = begin; first < end; first += kLaneRows) {
      const size_t count = std::min(kLaneRows, end - first);
      kernels.gather(group.source, rows_.after(first), count, slots);
      kernels.bucket(slots, count, group.bucketing);
      kAdders[lanes - 1](search_.scorer, slots, first, count, bins);
      for (size_t i = 0; counts_rows_ && i < count; ++i) {
        for (size_t j = 0; j < lanes; ++j) ++bin_rows[slots[i].lane[j]];
      }
    }
    worker.tick((end - begin) * lanes);
  }

  void fill() {
    LaneGroup groups[kMaxFeaturesPerPass / kLanes];
    const size_t count = divide_up(picks_.size, kLanes);
    size_t size = 0;
    for (size_t g = 0; g < count; ++g) groups[g] = plan_group(g * kLanes, size);
    ThreadPool& pool = search_.worker.pool;
    const size_t parts =
        is_shared() ? std::clamp<size_t>(rows_.size * picks_.size / (4 * size), 1, pool.size()) : 1;
    u64* bins = scratch_.bins.reserve(size * parts);
    u32* bin_rows = scratch_.bin_rows.reserve(size * parts);
    const auto fill_part = [&](Worker& worker, size_t part) {
      std::fill_n(bins + part * size, size, u64{0});
      if (counts_rows_) std::fill_n(bin_rows + part * size, size, 0u);
      // A stretch of rows is fetched from memory once, and is still cached for the later groups.
      constexpr size_t kStretch = 4 * kLaneRows;
      const size_t end = rows_.size * (part + 1) / parts;
      for (size_t begin = rows_.size * part / parts; begin < end; begin += kStretch) {
        for (size_t g = 0; g < count; ++g) {
          fill_group(groups[g], begin, std::min(end, begin + kStretch), worker, bins + part * size,
                     bin_rows + part * size);
        }
      }
    };
    if (parts == 1) return fill_part(search_.worker, 0);
    pool.for_each(search_.worker, parts, fill_part);
    for (size_t part = 1; part < parts; ++part) {
      for (size_t k = 0; k < size; ++k) bins[k] += bins[part * size + k];
      for (size_t k = 0; counts_rows_ && k < size; ++k) bin_rows[k] += bin_rows[part * size + k];
    }
  }

  template <class Pass>
  void for_each_side(size_t lane, Pass pass) const {
    pass(true);
    if (!search_.scorer.is_empty(bin(lane, 0))) pass(false);
  }

  // Moves a bucket to the left side, and returns the new number of rows on the left.
  size_t move_bucket(Scan& scan, size_t lane, u32 bucket, size_t left_rows) const {
    scan.move_bin(bin(lane, bucket));
    return counts_rows_ ? left_rows + scratch_.bin_rows[slot(lane, bucket)]
                        : static_cast<size_t>(scan.left_weight());
  }

  template <bool Exact>
  void scan_buckets(size_t lane, bool missing_left) {
    const Buckets plan = plans_[lane];
    const Scorer& scorer = search_.scorer;
    Scan scan = search_.start();
    const bool moves_missing = missing_left && !scorer.is_empty(bin(lane, 0));
    size_t left_rows = moves_missing ? move_bucket(scan, lane, 0, 0) : 0;
    for (u32 bucket = 1; bucket < plan.count(); ++bucket) {
      if (scorer.is_empty(bin(lane, bucket))) continue;
      const double score_to_beat = search_.best.score_to_beat();
      const double score_bound =
          Exact ? kInfinity : scan.score_bound(bin(lane, bucket), score_to_beat);
      left_rows = move_bucket(scan, lane, bucket, left_rows);
      if (score_bound < score_to_beat) continue;
      if (!Exact && plan.may_mix_ranks(bucket))
        scratch_.open_buckets.push_back({bucket, score_bound});
      if (left_rows == all_rows_) return;
      search_.try_cut(scan, picks_[lane], {plan.top_rank(bucket), missing_left}, left_rows,
                      all_rows_);
    }
  }

  bool mark_buckets(Search<Scorer>& search, size_t lane, Span<const OpenBucket> open_buckets) {
    u8* wanted = nullptr;
    for (const OpenBucket& open : open_buckets) {
      if (open.score_bound < search.best.score_to_beat()) continue;
      if (!wanted) {
        wanted = search.scratch.wanted.reserve(plans_[lane].count());
        std::fill_n(wanted, plans_[lane].count(), u8{0});
      }
      wanted[open.bucket] = 1;
    }
    return wanted;
  }

  SortedItems sort_marked(SearchScratch& scratch, size_t lane) {
    const RankView& ranks = search_.context.ranks;
    const Buckets plan = plans_[lane];
    const u8* wanted = scratch.wanted.data();
    u64* items = scratch.items.reserve(rows_.size + 1);
    // One comparison discards most rows, and only the others are looked up by their buckets.
    size_t near = 0, count = 0;
    ranks.for_each(picks_[lane].feature, rows_,
                   [&, span = plan.span_of(wanted)](size_t i, u32 rank) {
                     items[near] = keyed(rank, i);
                     near += span.holds(rank);
                   });
    for (const u64 item : Span<u64>{items, near}) {
      items[count] = item;
      count += wanted[plan.of_present(key_of(item))] & (key_of(item) != 0);
    }
    return sort_items(scratch, count, ranks.highest(picks_[lane].feature));
  }

  // Tries the cuts inside the buckets that were marked and sorted.
  void scan_marked(Search<Scorer>& search, size_t lane, bool missing_left,
                   const SortedItems sorted) {
    const Buckets plan = plans_[lane];
    Scan scan = search.start();
    size_t left_rows = missing_left ? move_bucket(scan, lane, 0, 0) : 0;
    size_t i = 0;
    for (u32 bucket = 1; sorted.rank(i) <= Buckets::kTopRank; ++bucket) {
      const u32 top = plan.top_rank(bucket);
      if (sorted.rank(i) > top) left_rows = move_bucket(scan, lane, bucket, left_rows);
      for (; sorted.rank(i) <= top; ++i) {
        scan.move(sorted.position(i));
        ++left_rows;
        if (!sorted.is_cut(i) || sorted.rank(i + 1) > top) continue;
        search.try_cut(scan, picks_[lane], {sorted.rank(i), missing_left}, left_rows, all_rows_);
      }
    }
  }

  Search<Scorer>& search_;
  SearchScratch& scratch_;
  const Span<const u32> rows_;
  const Span<const DrawnFeature> picks_;
  const size_t words_;
  const bool counts_rows_;
  const size_t all_rows_;
  Buckets plans_[kMaxFeaturesPerPass];
  u32 bases_[kMaxFeaturesPerPass];
};

}  // namespace vectorforge
