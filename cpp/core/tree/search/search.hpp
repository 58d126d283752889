// The search of one node: which features, by which strategy, on which threads.
#pragma once

#include "categories.hpp"
#include "histogram.hpp"
#include "random_cut.hpp"

#include <utility>

namespace vectorforge {

// Below this many values, a node is searched before a second thread could join in.
inline constexpr size_t kValuesWorthSharing = 8192;

template <class C>
bool histogram_pays(const Search<C>& search, Span<const Pick> picks) {
  const size_t rows = search.view.rows.size, words = search.criterion.words();
  if (rows > kLaneRows) return bucket_budget(rows, words) >= 16;
  if (rows < 16) return false;
  size_t buckets = 0;
  for (const Pick pick : picks) buckets += search.growth.ranks.highest(pick.feature);
  return buckets * (words + 8) <= rows * picks.size * (search.words ? 2 : 6);
}

// Two rows have one cut, and need no sorting machinery.
template <class C>
void search_pair(Search<C>& search, Pick pick) {
  const RankView& ranks = search.growth.ranks;
  const u32* column = ranks.data() + ranks.offset(pick.feature);
  const u64 first = keyed(column[search.view.rows[0] * ranks.stride()], 0);
  const u64 second = keyed(column[search.view.rows[1] * ranks.stride()], 1);
  const u64 items[] = {std::min(first, second), std::max(first, second), ~u64{0}};
  scan_sorted(search, pick, SortedItems{items});
}

template <class C>
void search_numbers(Search<C>& search, Span<const Pick> picks) {
  const Strategy strategy = search.growth.options.strategy;
  const RankView& ranks = search.growth.ranks;
  const Span<const u32> rows = search.view.row_list();
  if (rows.size == 2 && picks.size == 1) return search_pair(search, picks[0]);
  if constexpr (C::kBinned) {
    if (strategy == Strategy::histogram ||
        (strategy == Strategy::automatic && histogram_pays(search, picks))) {
      return HistogramSearch<C>(search, picks).run();
    }
  }
  if (strategy != Strategy::sort && rows.size <= kLaneRows && ranks.highest() < kLaneRanks) {
    search_lanes(search, picks);
    return search.worker.tick(rows.size * picks.size);
  }
  for (const Pick pick : picks) {
    scan_sorted(search, pick, sort_feature(ranks, pick.feature, rows, search.scratch));
    search.worker.tick(rows.size);
  }
}

template <class C>
void search_features(Search<C>& search, Span<const Pick> picks) {
  Pick numeric[kMostAtOnce];
  size_t count = 0, at_once = kLanes;
  if constexpr (C::kBinned) {
    // Lanes are out of the question for these nodes, and their bins are small.
    if (search.view.rows.size > kLaneRows && search.criterion.words() <= 4) at_once = kMostAtOnce;
  }
  for (const Pick pick : picks) {
    if (search.growth.data.is_categorical(pick.feature)) {
      search_categories(search, pick);
    } else if (search.growth.options.random_cuts) {
      try_random_cut(search, pick);
      search.worker.tick(search.view.rows.size);
    } else {
      numeric[count++] = pick;
      if (count == at_once) search_numbers(search, {numeric, std::exchange(count, 0)});
    }
  }
  if (count > 0) search_numbers(search, {numeric, count});
}

template <class C>
void search_together(Search<C>& search, Span<const Pick> picks) {
  const size_t step = std::min(divide_up(picks.size, search.worker.team.size()), kMostAtOnce);
  share_search(search, divide_up(picks.size, step), [&](Search<C>& part, size_t group) {
    const Span<const Pick> rest = picks.after(group * step);
    search_features(part, rest.first(std::min(step, rest.size)));
  });
}

inline const Subset* keep_subset(const Contest& contest, Arena& arena) {
  const auto keep = [&](const std::vector<u32>& codes) {
    u32* copy = arena.make<u32>(codes.size());
    std::copy(codes.begin(), codes.end(), copy);
    return Span<const u32>{copy, codes.size()};
  };
  Subset* subset = arena.make<Subset>();
  *subset = {keep(contest.left_codes), keep(contest.right_codes)};
  return subset;
}

// Searches the node that the criterion has loaded.
template <class C>
bool search_node(const C& criterion, const Growth& growth, const View& view, Worker& worker,
                 Arena& arena, Split& split) {
  const TreeOptions& options = growth.options;
  SearchScratch& scratch = growth.scratch[worker.index];
  const size_t rows = view.rows.size;
  Search<C> search{criterion, growth,  view,
                   worker,    scratch, sweep_words(criterion, growth, rows, scratch.words),
                   {}};

  // All splits of two rows tie, so the first feature that has one wins.
  const size_t batch = rows == 2 ? 1 : options.mtry;
  scratch.draw.start(growth.data.features(), options.draws_features, view.random);
  while (!search.contest.has_winner()) {
    const Span<const Pick> picks = scratch.draw.next(batch);
    if (picks.size == 0) return false;
    const bool parts_rows = C::kBinned && rows >= kRowsWorthParting &&
                            !growth.data.has_categories && !options.random_cuts;
    if (!parts_rows && rows * picks.size >= kValuesWorthSharing && worker.team.has_idle()) {
      search_together(search, picks);
    } else {
      search_features(search, picks);
    }
  }

  const Candidate& winner = search.contest.winner();
  split.rule.feature = winner.pick.feature;
  split.rule.threshold = winner.threshold;
  split.rule.left_is_heavier = 2 * winner.left_weight >= criterion.total_weight();
  if (growth.data.is_categorical(winner.pick.feature)) {
    split.rule.subset = keep_subset(search.contest, arena);
  }
  split.cut = winner.cut;
  split.gain = std::max(0.0, criterion.gain(winner.score));
  split.middle = winner.middle;
  return true;
}

// The splitter of a loss that has one criterion for whole weights and another for the rest.
template <class ForWhole, class ForAny>
class CriterionSplitter : public Splitter {
 public:
  bool best_split(const Growth& growth, View& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const auto search = [&](auto& criterion) {
      return criterion.load(growth, view.row_list()) &&
             search_node(criterion, growth, view, worker, arena, split);
    };
    return growth.sample.weights.whole ? search(for_whole_) : search(for_any_);
  }

 private:
  ForWhole for_whole_;
  ForAny for_any_;
};

}  // namespace vectorforge
