// The search of one node: which features, by which strategy, on which threads.
#pragma once

#include "histogram.hpp"
#include "many_categories.hpp"
#include "sparse.hpp"

#include <utility>

namespace vectorforge {

// Below this many values, a node is searched before a second thread could join in.
inline constexpr size_t kValuesWorthSharing = 8192;

template <class Scorer>
bool histogram_pays(const Search<Scorer>& search, Span<const DrawnFeature> picks) {
  const size_t rows = search.view.rows.size, words = search.scorer.words();
  if (rows > kLaneRows) return bucket_budget(rows, words) >= 16;
  if (rows < 16) return false;
  size_t buckets = 0;
  for (const DrawnFeature pick : picks) buckets += search.context.ranks.highest(pick.feature);
  return buckets * (words + 8) <= rows * picks.size * (search.words ? 2 : 6);
}

// Two rows have one cut, and need no sorting machinery.
template <class Scorer>
void search_pair(Search<Scorer>& search, DrawnFeature pick) {
  const RankView& ranks = search.context.ranks;
  const u32* column = ranks.data() + ranks.offset(pick.feature);
  const u64 first = keyed(column[search.view.rows[0] * ranks.stride()], 0);
  const u64 second = keyed(column[search.view.rows[1] * ranks.stride()], 1);
  const u64 items[] = {std::min(first, second), std::max(first, second), ~u64{0}};
  scan_sorted(search, pick, SortedItems{items});
}

template <class Scorer>
void search_numbers(Search<Scorer>& search, Span<const DrawnFeature> picks) {
  const Strategy strategy = search.context.options.strategy;
  const RankView& ranks = search.context.ranks;
  const Span<const u32> rows = search.view.row_list();
  if (rows.size == 2 && picks.size == 1) return search_pair(search, picks[0]);
  if constexpr (Scorer::kBinned) {
    if (strategy == Strategy::histogram ||
        (strategy == Strategy::automatic && histogram_pays(search, picks))) {
      return HistogramSearch<Scorer>(search, picks).run();
    }
  }
  if (strategy != Strategy::sort && rows.size <= kLaneRows && ranks.highest() < kLaneRanks) {
    search_lanes(search, picks);
    return search.worker.tick(rows.size * picks.size);
  }
  for (const DrawnFeature pick : picks) {
    scan_sorted(search, pick, sort_feature(ranks, pick.feature, rows, search.scratch));
    search.worker.tick(rows.size);
  }
}

template <class Scorer>
void search_ranks(Search<Scorer>& search, Span<const DrawnFeature> picks) {
  if (search.context.data.sparse) return search_sparse(search, picks);
  DrawnFeature numeric[kMaxFeaturesPerPass];
  size_t count = 0, at_once = kLanes;
  if constexpr (Scorer::kBinned) {
    // These nodes are too large for the lane search, and their bins are small, so one histogram
    // pass takes many features.
    if (search.view.rows.size > kLaneRows && search.scorer.words() <= 4)
      at_once = kMaxFeaturesPerPass;
  }
  for (const DrawnFeature pick : picks) {
    if (search.context.data.has_many_categories(pick.feature)) {
      search_many_categories(search, pick);
    } else if (search.context.data.is_categorical(pick.feature)) {
      search_categories(search, pick);
    } else if (search.context.options.random_cuts) {
      try_random_cut(search, pick);
      search.worker.tick(search.view.rows.size);
    } else {
      numeric[count++] = pick;
      if (count == at_once) search_numbers(search, {numeric, std::exchange(count, 0)});
    }
  }
  if (count > 0) search_numbers(search, {numeric, count});
}

// The default way to search some features of a node: exactly, over their ranks.
struct SearchRanks {
  template <class Scorer>
  void operator()(Search<Scorer>& search, Span<const DrawnFeature> picks) const {
    search_ranks(search, picks);
  }
};

template <class Scorer, class SearchFeatures>
void search_in_parallel(Search<Scorer>& search, Span<const DrawnFeature> picks,
                        SearchFeatures search_features) {
  const size_t step =
      std::min(divide_up(picks.size, search.worker.pool.size()), kMaxFeaturesPerPass);
  share_search(search, divide_up(picks.size, step), [&](Search<Scorer>& part, size_t group) {
    const Span<const DrawnFeature> rest = picks.after(group * step);
    search_features(part, rest.first(std::min(step, rest.size)));
  });
}

inline const Subset* keep_subset(const BestSplit& best, Arena& arena) {
  const auto keep = [&](const std::vector<u32>& codes) {
    u32* copy = arena.make<u32>(codes.size());
    std::copy(codes.begin(), codes.end(), copy);
    return Span<const u32>{copy, codes.size()};
  };
  Subset* subset = arena.make<Subset>();
  *subset = {keep(best.left_codes), keep(best.right_codes)};
  return subset;
}

// Finds the best split of the node that the scorer has loaded. search_features(search, picks) tries
// the cuts of some features.
template <class Scorer, class SearchFeatures = SearchRanks>
bool search_node(const Scorer& scorer, const BuildContext& context, const IndexView& view,
                 Worker& worker, Arena& arena, Split& split, SearchFeatures search_features = {}) {
  const TreeOptions& options = context.options;
  SearchScratch& scratch = context.scratch[worker.index];
  const size_t rows = view.size();
  Search<Scorer> search{
      scorer,  context,
      view,    worker,
      scratch, context.data.sparse ? nullptr : sweep_words(scorer, context, rows, scratch.words),
      {}};

  // All splits of two rows tie, so the first feature that has one wins.
  const size_t batch = rows == 2 ? 1 : options.mtry;
  const size_t features = context.data.features();
  const std::vector<u32>& filled = context.data.filled_columns;
  const bool skips_empty = context.data.table.sparse && 2 * filled.size() < features;
  if (skips_empty) {
    scratch.filled_draw.start(features, filled, options.draws_features, view.random);
  } else {
    scratch.draw.start(features, options.draws_features, view.random);
  }
  if (context.data.sparse) {
    scratch.cells.start(*context.data.sparse, view.row_list(),
                        context.only_feature ? 1 : options.mtry);
    scratch.node_bin.clear();
  }
  if (context.only_feature) {
    const DrawnFeature pick{*context.only_feature, 0};
    search_features(search, Span<const DrawnFeature>{&pick, 1});
    if (!search.best.exists() && !search.discounted.exists()) return false;
  }
  while (!context.only_feature) {
    // A column whose categories differ only by chance does not use up one of the node's draws.
    const size_t redraws = std::exchange(search.noise_features, 0);
    const bool found = search.best.exists() || search.discounted.exists();
    const size_t wanted = found ? redraws : batch;
    const Span<const DrawnFeature> picks =
        skips_empty ? scratch.filled_draw.next(wanted) : scratch.draw.next(wanted);
    if (picks.size == 0 && found) break;
    if (picks.size == 0) return false;
    const bool shares_by_rows = Scorer::kBinned && rows >= kMinRowsToShareHistogram &&
                                !context.data.has_categories && !options.random_cuts;
    if (!shares_by_rows && !context.data.sparse && rows * picks.size >= kValuesWorthSharing &&
        worker.pool.has_idle()) {
      search_in_parallel(search, picks, search_features);
    } else {
      search_features(search, picks);
    }
  }

  const double gain =
      search.best.exists() ? scorer.gain(search.best.candidate().score) : -kInfinity;
  const bool discounted_wins = search.discounted.candidate().score > gain;
  const BestSplit& winner = discounted_wins ? search.discounted : search.best;
  const Candidate& best = winner.candidate();
  split.rule.feature = best.pick.feature;
  split.rule.threshold = best.threshold;
  split.rule.left_is_heavier = 2 * best.left_weight >= scorer.total_weight();
  if (context.data.is_categorical(best.pick.feature)) {
    split.rule.subset = keep_subset(winner, arena);
  }
  split.cut = best.cut;
  split.left_weight = best.left_weight, split.left_sum = best.left_sum;
  split.gain = std::max(0.0, discounted_wins ? best.gain : gain);
  split.middle = best.middle;
  return true;
}

// A criterion's splitter, given its scorer for whole weights and its scorer for any weights.
template <class ForWhole, class ForAny = ForWhole>
class ScorerSplitter : public Splitter {
 public:
  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const auto search = [&](auto& scorer) {
      return scorer.load(context, view.row_list()) &&
             search_node(scorer, context, view, worker, arena, split);
    };
    return context.sample.weights.whole ? search(for_whole_) : search(for_any_);
  }

 private:
  ForWhole for_whole_;
  ForAny for_any_;
};

}  // namespace vectorforge
