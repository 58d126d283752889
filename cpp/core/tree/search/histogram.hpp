// Large nodes: an exact search that sorts almost nothing.
//
// One pass sums the rows into buckets of adjacent ranks. That scores every cut between buckets, and
// gives a ceiling for the cuts inside each. Only buckets whose ceiling reaches the best score are
// sorted and scanned row by row. A feature with few values gets a bucket for each, and needs none.
#pragma once

#include "buckets.hpp"
#include "lanes.hpp"

namespace vectorforge {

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
    size_t ends[kLanes];
    for (size_t j = 0; j < picks_.size; ++j) {
      for_each_side(j, [&](bool missing_left) {
        plans_[j].exact ? scan_buckets<true>(j, missing_left)
                        : scan_buckets<false>(j, missing_left);
      });
      ends[j] = scratch_.hopefuls.size();
    }
    for (size_t j = 0, begin = 0; j < picks_.size; begin = ends[j++]) {
      if (!mark_wanted(j, {scratch_.hopefuls.data() + begin, ends[j] - begin})) continue;
      const SortedItems sorted = sort_wanted(j);
      for_each_side(j, [&](bool missing_left) { scan_wanted(j, missing_left, sorted); });
      search_.worker.tick(rows_.size);
    }
  }

 private:
  using Scan = typename C::Scan;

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

  void fill() {
    const Kernels& kernels = search_.growth.kernels;
    const LaneSource source = lane_source(search_.growth.ranks, picks_);
    plan_buckets(search_.growth, rows_, picks_, source, words_, plans_);
    Bucketing bucketing{{}, {}, {}, {}, static_cast<u32>(words_)};
    size_t size = 0;
    for (size_t j = 0; j < picks_.size; ++j) {
      bucketing.low.lane[j] = plans_[j].low;
      bucketing.shift.lane[j] = plans_[j].shift;
      bucketing.last.lane[j] = plans_[j].last;
      bucketing.base.lane[j] = bases_[j] = static_cast<u32>(size);
      size += plans_[j].count() * words_;
    }
    u64* bins = scratch_.bins.reserve(size);
    std::fill_n(bins, size, u64{0});
    if (counts_rows_) std::fill_n(scratch_.bin_rows.reserve(size), size, 0u);

    static constexpr decltype(&add_rows<1>) kAdders[] = {add_rows<1>, add_rows<2>, add_rows<3>,
                                                         add_rows<4>, add_rows<5>, add_rows<6>,
                                                         add_rows<7>, add_rows<8>};
    Lanes<u32>* slots = scratch_.lanes;
    for (size_t first = 0; first < rows_.size; first += kLaneRows) {
      const size_t count = std::min(kLaneRows, rows_.size - first);
      kernels.gather(source, rows_.after(first), count, slots);
      kernels.bucket(slots, count, bucketing);
      kAdders[picks_.size - 1](search_.criterion, slots, first, count, bins);
      for (size_t i = 0; counts_rows_ && i < count; ++i) {
        for (size_t j = 0; j < picks_.size; ++j) ++scratch_.bin_rows[slots[i].lane[j]];
      }
      search_.worker.tick(count * picks_.size);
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

  bool mark_wanted(size_t lane, Span<const Hopeful> hopefuls) {
    u8* wanted = nullptr;
    for (const Hopeful& hopeful : hopefuls) {
      if (hopeful.ceiling < search_.contest.bar()) continue;
      if (!wanted) {
        wanted = scratch_.wanted.reserve(plans_[lane].count());
        std::fill_n(wanted, plans_[lane].count(), u8{0});
      }
      wanted[hopeful.bucket] = 1;
    }
    return wanted;
  }

  SortedItems sort_wanted(size_t lane) {
    const RankView& ranks = search_.growth.ranks;
    const u8* wanted = scratch_.wanted.data();
    u64* items = scratch_.items.reserve(rows_.size + 1);
    size_t count = 0;
    ranks.for_each(picks_[lane].feature, rows_, [&, plan = plans_[lane]](size_t i, u32 rank) {
      items[count] = keyed(rank, i);
      count += wanted[plan.of_present(rank)] & (rank != 0);
    });
    return sort_items(scratch_, count, ranks.highest(picks_[lane].feature));
  }

  // Tries the cuts inside the wanted buckets.
  void scan_wanted(size_t lane, bool missing_left, const SortedItems sorted) {
    const Buckets plan = plans_[lane];
    Scan scan = search_.start();
    size_t left_rows = missing_left ? move_bucket(scan, lane, 0, 0) : 0;
    size_t i = 0;
    for (u32 bucket = 1; sorted.rank(i) <= Buckets::kTopRank; ++bucket) {
      const u32 top = plan.top_rank(bucket);
      if (sorted.rank(i) > top) left_rows = move_bucket(scan, lane, bucket, left_rows);
      for (; sorted.rank(i) <= top; ++i) {
        scan.move(sorted.position(i));
        ++left_rows;
        if (!sorted.is_cut(i) || sorted.rank(i + 1) > top) continue;
        search_.try_cut(scan, picks_[lane], {sorted.rank(i), missing_left}, left_rows, all_rows_);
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
  Buckets plans_[kLanes];
  u32 bases_[kLanes];
};

}  // namespace vectorforge
