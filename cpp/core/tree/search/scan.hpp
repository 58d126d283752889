// The scan over a feature's cuts, written once for every scorer. scorer.hpp defines the terms.
#pragma once

#include "../../support/radix_sort.hpp"
#include "../splitter.hpp"
#include "best_split.hpp"

namespace vectorforge {

// One worker's part in the search of one node.
template <class Scorer>
struct Search {
  using Scan = typename Scorer::Scan;

  const Scorer& scorer;
  const BuildContext& context;
  const IndexView& view;
  Worker& worker;
  SearchScratch& scratch;
  const i32* words;  // from sweep_words in lanes.hpp, or null
  BestSplit best;
  float top_estimate = 0;
  // These two are for the columns with many categories. See many_categories.hpp.
  BestSplit discounted{};
  size_t noise_features = 0;

  Scan start() const { return Scan(scorer, scratch.tallies); }

  // Fills in a candidate. Returns false if its split breaks a limit on leaf size or weight, or a
  // monotonic constraint.
  bool admit(const Scan& scan, size_t left_rows, size_t right_rows, Candidate& candidate) const {
    const TreeOptions& options = context.options;
    if (std::min(left_rows, right_rows) < options.min_samples_leaf) return false;
    candidate.left_weight = scan.left_weight();
    if constexpr (Scorer::kSumsGradients) candidate.left_sum = scan.left_sum();
    if (context.min_leaf_weight > 0) {
      const i64 lighter = std::min(scan.left_weight(), scorer.total_weight() - scan.left_weight());
      if (static_cast<double>(lighter) * scorer.weight_unit() < context.min_leaf_weight) {
        return false;
      }
    }
    // A split on an unconstrained feature is not checked: its leaves are clipped to the bounds
    // instead.
    if (const double sign = options.monotonic_sign(candidate.pick.feature); sign != 0) {
      const auto [left, right] = scan.values();
      if (std::min(left, right) < view.bounds.low || std::max(left, right) > view.bounds.high ||
          (sign > 0 && left > right) || (sign < 0 && left < right)) {
        return false;
      }
      candidate.middle = midpoint(left, right);
    }
    candidate.exact = scan.exact();
    return true;
  }

  // The scan comes by value, so that the caller's stays in registers.
  __attribute__((noinline)) void consider(Scan scan, double score, DrawnFeature pick, Cut cut,
                                          size_t left_rows, size_t right_rows) {
    Candidate candidate;
    candidate.score = score, candidate.pick = pick, candidate.cut = cut;
    if (admit(scan, left_rows, right_rows, candidate)) best.update(candidate);
  }

  void try_cut(Scan& scan, DrawnFeature pick, Cut cut, size_t left_rows, size_t all_rows) {
    const double score = scan.score(best.score_to_beat());
    if (score >= best.score_to_beat())
      consider(scan, score, pick, cut, left_rows, all_rows - left_rows);
  }
};

// Runs body(part, i) for each i below `count`, on whoever is idle. Each part starts from the best
// so far, which saves it work.
template <class Scorer, class Body>
void share_search(Search<Scorer>& search, size_t count, Body body) {
  std::mutex mutex;
  search.worker.pool.for_each(search.worker, count, [&](Worker& helper, size_t i) {
    std::unique_lock<std::mutex> lock(mutex);
    Search<Scorer> part{search.scorer,
                        search.context,
                        search.view,
                        helper,
                        search.context.scratch[helper.index],
                        search.words,
                        search.best,
                        search.top_estimate};
    lock.unlock();
    body(part, i);
    lock.lock();
    if (part.best.exists()) search.best.merge(part.best);
    if (part.discounted.exists()) search.discounted.merge(part.discounted);
    search.noise_features += part.noise_features;
    search.top_estimate = std::max(search.top_estimate, part.top_estimate);
  });
}

// Sorted (rank, position) items, followed by a sentinel that equals none of them.
struct SortedItems {
  const u64* items;

  u32 rank(size_t i) const { return key_of(items[i]); }
  u32 position(size_t i) const { return index_of(items[i]); }
  bool is_cut(size_t i) const { return rank(i) != rank(i + 1); }
};

// Sorts the first `count` of the scratch's items, which has room for one more.
inline SortedItems sort_items(SearchScratch& scratch, size_t count, u32 highest) {
  u64* items =
      radix_sort(scratch.items.data(), scratch.spare.reserve(count + 1), count, bit_width(highest));
  items[count] = ~u64{0};
  return {items};
}

inline SortedItems sort_feature(const RankView& ranks, size_t feature, Span<const u32> rows,
                                SearchScratch& scratch) {
  u64* items = scratch.items.reserve(rows.size + 1);
  ranks.for_each(feature, rows, [items](size_t i, u32 rank) { items[i] = keyed(rank, i); });
  return sort_items(scratch, rows.size, ranks.highest(feature));
}

// Tries every cut of one feature, given the node's rows in order of rank.
template <class Scorer, class Sorted>
void scan_sorted(Search<Scorer>& search, DrawnFeature pick, const Sorted sorted) {
  const size_t count = search.view.rows.size;
  size_t missing = 0;
  while (missing < count && sorted.rank(missing) == 0) ++missing;
  if (missing == count) return;

  // With the missing values on the right, the last cut separates them from all the others.
  for (size_t held_back = 0;; held_back = missing) {
    auto scan = search.start();
    for (size_t i = held_back; i < missing; ++i) scan.move(sorted.position(i));
    for (size_t i = missing, end = held_back ? count : count - 1; i < end; ++i) {
      scan.move(sorted.position(i));
      if (!Scorer::kBinned) search.worker.tick(1);  // these scans can be long
      if (!sorted.is_cut(i)) continue;
      search.try_cut(scan, pick, {sorted.rank(i), held_back == 0}, i + 1 - held_back, count);
    }
    if (held_back == missing) return;
  }
}

}  // namespace vectorforge
