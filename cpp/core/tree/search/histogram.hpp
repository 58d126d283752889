// Large nodes: an exact search that sorts almost nothing.
//
// One pass sums the rows into buckets of adjacent ranks. That scores every cut between buckets, and
// gives a ceiling for the cuts inside each. Only buckets whose ceiling reaches the best score are
// sorted and scanned row by row. A feature with few values gets a bucket for each, and needs none.
#pragma once

#include "buckets.hpp"
#include "lanes.hpp"

namespace vectorforge {

// The most features that share one pass over the rows.
inline constexpr size_t kMostAtOnce = 8 * kLanes;

// From this many rows on, threads share a histogram by rows. Each then reads only its own part of
// memory, and no feature is refined before all have had their say on the best score.
inline constexpr size_t kRowsWorthParting = 16384;

template <class C>
class HistogramSearch {
 public:
  HistogramSearch(Search<C>& search, Span<const Pick> picks)
      : search_(search),
        scratch_(search.scratch),
        rows_(search.view.row_list()),
        picks_(picks),
        words_(search.criterion.words()),
        // Otherwise weights can stand in for numbers of rows.
        counts_rows_(search.growth.options.min_samples_leaf > 1 &&
                     static_cast<size_t>(search.criterion.total_weight()) != rows_.size),
        all_rows_(counts_rows_ ? rows_.size
                               : static_cast<size_t>(search.criterion.total_weight())) {}

  void run() {
    fill();
    scratch_.hopefuls.clear();
    size_t ends[kMostAtOnce];
    for (size_t j = 0; j < picks_.size; ++j) {
      for_each_side(j, [&](bool missing_left) {
        plans_[j].exact ? scan_buckets<true>(j, missing_left)
                        : scan_buckets<false>(j, missing_left);
      });
      ends[j] = scratch_.hopefuls.size();
    }
    const auto refine = [&](Search<C>& search, size_t j) {
      const size_t begin = j ? ends[j - 1] : 0;
      if (!mark_wanted(search, j, {scratch_.hopefuls.data() + begin, ends[j] - begin})) return;
      const SortedItems sorted = sort_wanted(search.scratch, j);
      for_each_side(j, [&](bool missing_left) { scan_wanted(search, j, missing_left, sorted); });
      search.worker.tick(rows_.size);
    };
    if (is_shared()) return share_search(search_, picks_.size, refine);
    for (size_t j = 0; j < picks_.size; ++j) refine(search_, j);
  }

 private:
  using Scan = typename C::Scan;

  bool is_shared() const {
    return rows_.size >= kRowsWorthParting && search_.worker.team.has_idle();
  }
  size_t slot(size_t lane, u32 bucket) const { return bases_[lane] + bucket * words_; }
  const u64* bin(size_t lane, u32 bucket) const {
    return scratch_.bins.data() + slot(lane, bucket);
  }

  template <size_t Count>
  static void add_rows(const C& criterion, const Lanes<u32>* slots, size_t first, size_t count,
                       u64* bins) {
    for (size_t i = 0; i < count; ++i) {
      const auto row = criterion.row(first + i);
#pragma GCC unroll 8
      for (size_t j = 0; j < Count; ++j) C::add(bins + slots[i].lane[j], row);
    }
  }

  struct LaneGroup {
    LaneSource source;
    Bucketing bucketing;
  };

  // Lays out the bins of up to eight features, from `size` on.
  LaneGroup plan_group(size_t first, size_t& size) {
    const Span<const Pick> picks = picks_.after(first).first(std::min(kLanes, picks_.size - first));
    LaneGroup group{lane_source(search_.growth.ranks, picks),
                    {{}, {}, {}, {}, static_cast<u32>(words_)}};
    plan_buckets(search_.growth, rows_, picks, group.source, words_, plans_ + first);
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
    const Kernels& kernels = search_.growth.kernels;
    const size_t lanes = group.source.count;
    Lanes<u32>* slots = search_.growth.scratch[worker.index].lanes;
    for (size_t first = begin; first < end; first += kLaneRows) {
      const size_t count = std::min(kLaneRows, end - first);
      kernels.gather(group.source, rows_.after(first), count, slots);
      kernels.bucket(slots, count, group.bucketing);
      kAdders[lanes - 1](search_.criterion, slots, first, count, bins);
      for (size_t i = 0; counts_rows_ && i < count; ++i) {
        for (size_t j = 0; j < lanes; ++j) ++bin_rows[slots[i].lane[j]];
      }
    }
    worker.tick((end - begin) * lanes);
  }

  void fill() {
    LaneGroup groups[kMostAtOnce / kLanes];
    const size_t count = divide_up(picks_.size, kLanes);
    size_t size = 0;
    for (size_t g = 0; g < count; ++g) groups[g] = plan_group(g * kLanes, size);
    Team& team = search_.worker.team;
    const size_t parts =
        is_shared() ? std::clamp<size_t>(rows_.size * picks_.size / (4 * size), 1, team.size()) : 1;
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
    team.for_each(search_.worker, parts, fill_part);
    for (size_t part = 1; part < parts; ++part) {
      for (size_t k = 0; k < size; ++k) bins[k] += bins[part * size + k];
      for (size_t k = 0; counts_rows_ && k < size; ++k) bin_rows[k] += bin_rows[part * size + k];
    }
  }

  template <class Pass>
  void for_each_side(size_t lane, Pass pass) const {
    pass(true);
    if (!search_.criterion.is_empty(bin(lane, 0))) pass(false);
  }

  // Moves a bucket left, and returns the rows that are there now.
  size_t move_bucket(Scan& scan, size_t lane, u32 bucket, size_t left_rows) const {
    scan.move_bin(bin(lane, bucket));
    return counts_rows_ ? left_rows + scratch_.bin_rows[slot(lane, bucket)]
                        : static_cast<size_t>(scan.left_weight());
  }

  template <bool Exact>
  void scan_buckets(size_t lane, bool missing_left) {
    const Buckets plan = plans_[lane];
    const C& criterion = search_.criterion;
    Scan scan = search_.start();
    const bool moves_missing = missing_left && !criterion.is_empty(bin(lane, 0));
    size_t left_rows = moves_missing ? move_bucket(scan, lane, 0, 0) : 0;
    for (u32 bucket = 1; bucket < plan.count(); ++bucket) {
      if (criterion.is_empty(bin(lane, bucket))) continue;
      const double bar = search_.contest.bar();
      const double ceiling = Exact ? kInfinity : scan.ceiling(bin(lane, bucket), bar);
      left_rows = move_bucket(scan, lane, bucket, left_rows);
      if (ceiling < bar) continue;
      if (!Exact && plan.may_mix_ranks(bucket)) scratch_.hopefuls.push_back({bucket, ceiling});
      if (left_rows == all_rows_) return;
      search_.try_cut(scan, picks_[lane], {plan.top_rank(bucket), missing_left}, left_rows,
                      all_rows_);
    }
  }

  bool mark_wanted(Search<C>& search, size_t lane, Span<const Hopeful> hopefuls) {
    u8* wanted = nullptr;
    for (const Hopeful& hopeful : hopefuls) {
      if (hopeful.ceiling < search.contest.bar()) continue;
      if (!wanted) {
        wanted = search.scratch.wanted.reserve(plans_[lane].count());
        std::fill_n(wanted, plans_[lane].count(), u8{0});
      }
      wanted[hopeful.bucket] = 1;
    }
    return wanted;
  }

  SortedItems sort_wanted(SearchScratch& scratch, size_t lane) {
    const RankView& ranks = search_.growth.ranks;
    const u8* wanted = scratch.wanted.data();
    u64* items = scratch.items.reserve(rows_.size + 1);
    size_t count = 0;
    ranks.for_each(picks_[lane].feature, rows_, [&, plan = plans_[lane]](size_t i, u32 rank) {
      items[count] = keyed(rank, i);
      count += wanted[plan.of_present(rank)] & (rank != 0);
    });
    return sort_items(scratch, count, ranks.highest(picks_[lane].feature));
  }

  // Tries the cuts inside the wanted buckets.
  void scan_wanted(Search<C>& search, size_t lane, bool missing_left, const SortedItems sorted) {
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

  Search<C>& search_;
  SearchScratch& scratch_;
  const Span<const u32> rows_;
  const Span<const Pick> picks_;
  const size_t words_;
  const bool counts_rows_;
  const size_t all_rows_;
  Buckets plans_[kMostAtOnce];
  u32 bases_[kMostAtOnce];
};

}  // namespace vectorforge
