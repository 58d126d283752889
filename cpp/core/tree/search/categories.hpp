// Splits of unordered categories. Missing values count as one more category.
//
// For a mean or for two classes, the best subset is a prefix of the categories in order of their
// mean (Fisher 1958). Where that does not hold, or that prefix breaks a constraint such as
// min_samples_leaf, every subset of up to 12 categories is tried. Of more, only the prefixes of a
// few orderings are tried. A column of over kFewCategories is left to many_categories.hpp.
#pragma once

#include "scan.hpp"

namespace vectorforge {

// A feature's categories, as runs of the node's rows in order of rank.
template <class Scorer>
struct SortedGroups {
  const Scorer& scorer;
  SortedItems sorted;
  size_t count;

  void form(std::vector<Group>& groups) const {
    i64 weight = 0;
    for (u32 i = 0, begin = 0; i < count; ++i) {
      weight += scorer.weight(sorted.position(i));
      if (!sorted.is_cut(i)) continue;
      groups.push_back({sorted.rank(i), begin, i + 1, false, weight, 0});
      begin = i + 1, weight = 0;
    }
  }
  void move(typename Scorer::Scan& scan, const Group& group) const {
    for (u32 i = group.begin; i < group.end; ++i) scan.move(sorted.position(i));
  }
  void add_to(u64* bin, const Group& group) const {
    for (u32 i = group.begin; i < group.end; ++i) Scorer::add(bin, scorer.row(sorted.position(i)));
  }
  i64 order_sum(const Group& group, size_t ordering) const {
    i64 sum = 0;
    for (u32 i = group.begin; i < group.end; ++i)
      sum += scorer.order_sum(sorted.position(i), ordering);
    return sum;
  }
};

// Offers a feature's best split, given by the groups' sides, to `best`. The side with the node's
// first category becomes the left.
template <class Scorer>
void submit_subset(Candidate candidate, std::vector<Group>& groups, const Scorer& scorer,
                   BestSplit& best) {
  if (candidate.score < best.score_to_beat()) return;
  const auto by_rank = [](const Group& a, const Group& b) { return a.rank < b.rank; };
  if (!std::is_sorted(groups.begin(), groups.end(), by_rank))
    std::sort(groups.begin(), groups.end(), by_rank);
  const bool has_missing = groups[0].rank == 0;
  const bool left = groups[has_missing].goes_left;
  if (!left) candidate.left_weight = scorer.total_weight() - candidate.left_weight;
  if constexpr (Scorer::kSumsGradients) {
    if (!left) candidate.left_sum = scorer.total().gradient() - candidate.left_sum;
  }
  candidate.cut.missing_left = groups[0].goes_left == left;
  if (!best.update(candidate)) return;
  best.left_codes.clear(), best.right_codes.clear();
  for (size_t g = has_missing; g < groups.size(); ++g) {
    auto& codes = groups[g].goes_left == left ? best.left_codes : best.right_codes;
    codes.push_back(groups[g].rank - 1);
  }
}

template <class Scorer, class Source>
class CategorySearch {
 public:
  CategorySearch(Search<Scorer>& search, DrawnFeature pick, Source source)
      : search_(search),
        scorer_(search.scorer),
        groups_(search.scratch.groups),
        count_(search.view.size()),
        pick_(pick),
        source_(source) {}

  void run() {
    groups_.clear();
    source_.form(groups_);
    if (groups_.size() < 2) return;
    const bool few = groups_.size() <= Scorer::kMaxExhaustiveCategories;
    if (scorer_.is_orderable() || !few) {
      for (size_t k = 0; k < scorer_.orderings(); ++k) try_prefixes(k), search_.worker.tick(count_);
    }
    if (few && (!scorer_.is_orderable() || best_refused_ >= local_.score_to_beat())) try_subsets();
    if (local_.exists()) submit_subset(local_.candidate(), groups_, scorer_, search_.best);
  }

 private:
  using Scan = typename Scorer::Scan;

  // Records the split and returns true if it is this feature's best so far. On a tie, the earlier
  // split stays.
  bool update_best(Scan& scan, size_t left_rows) {
    Candidate candidate;
    candidate.score = scan.score(-kInfinity), candidate.pick = pick_;
    if (candidate.score == -kInfinity) best_refused_ = kInfinity;
    if (candidate.score < local_.score_to_beat()) return false;
    if (search_.admit(scan, left_rows, count_ - left_rows, candidate))
      return local_.update(candidate);
    best_refused_ = std::max(best_refused_, candidate.score);
    return false;
  }

  void try_prefixes(size_t ordering) {
    const std::pair<i64, i64> prior = scorer_.prior();
    const size_t least = prior.second > 0 ? search_.context.options.min_samples_leaf / 2 : 0;
    const auto is_rare = [&](const Group& group) { return group.end - group.begin < least; };
    const auto weight = [&](const Group& group) {
      return prior.second + (is_rare(group) ? 0 : group.weight);
    };
    for (Group& group : groups_)
      group.order_sum = prior.first + (is_rare(group) ? 0 : source_.order_sum(group, ordering));
    std::sort(groups_.begin(), groups_.end(), [&](const Group& a, const Group& b) {
      const i128 left = i128{a.order_sum} * weight(b), right = i128{b.order_sum} * weight(a);
      return left != right ? left < right : a.rank < b.rank;
    });
    Scan scan = search_.start();
    size_t left_rows = 0, best_length = 0;
    for (size_t g = 0; g + 1 < groups_.size(); ++g) {
      source_.move(scan, groups_[g]);
      left_rows += groups_[g].end - groups_[g].begin;
      if (is_rare(groups_[g]) && is_rare(groups_[g + 1])) continue;
      if (update_best(scan, left_rows)) best_length = g + 1;
    }
    for (size_t g = 0; best_length && g < groups_.size(); ++g)
      groups_[g].goes_left = g < best_length;
  }

  // Tries every subset in Gray-code order, where each differs from the last by one category.
  void try_subsets() {
    const size_t size = groups_.size();
    [[maybe_unused]] u64* bins = bin_groups();
    size_t left_rows = 0;
    u32 subset = 0, best = 0;
    for (u32 step = 1; step < u32{1} << (size - 1); ++step) {
      const size_t changed = static_cast<size_t>(__builtin_ctz(step));
      subset ^= u32{1} << changed;
      const u64 sign = subset >> changed & 1 ? 1 : ~u64{0};
      left_rows += sign * (groups_[changed].end - groups_[changed].begin);
      Scan scan = search_.start();
      if constexpr (Scorer::kBinned) {
        const size_t words = scorer_.words();
        u64* sum = bins + size * words;
        for (size_t k = 0; k < words; ++k) sum[k] += sign * bins[changed * words + k];
        scan.move_bin(sum);
        search_.worker.tick(words);
      } else {
        for (size_t g = 0; g < size; ++g) {
          if (subset >> g & 1) source_.move(scan, groups_[g]);
        }
        search_.worker.tick(count_);
      }
      if (update_best(scan, left_rows)) best = subset;
    }
    for (size_t g = 0; best && g < size; ++g) groups_[g].goes_left = best >> g & 1;
  }

  // A bin for each group, and an empty one after them.
  u64* bin_groups() {
    if constexpr (Scorer::kBinned) {
      const size_t words = scorer_.words(), size = (groups_.size() + 1) * words;
      u64* bins = search_.scratch.bins.reserve(size);
      std::fill_n(bins, size, u64{0});
      for (size_t g = 0; g < groups_.size(); ++g) source_.add_to(bins + g * words, groups_[g]);
      return bins;
    }
    return nullptr;
  }

  Search<Scorer>& search_;
  const Scorer& scorer_;
  std::vector<Group>& groups_;
  const size_t count_;
  const DrawnFeature pick_;
  const Source source_;
  BestSplit local_;
  double best_refused_ = -kInfinity;
};

template <class Scorer>
void search_categories(Search<Scorer>& search, DrawnFeature pick) {
  const Span<const u32> rows = search.view.row_list();
  const SortedItems sorted = sort_feature(search.context.ranks, pick.feature, rows, search.scratch);
  CategorySearch(search, pick, SortedGroups<Scorer>{search.scorer, sorted, rows.size}).run();
}

}  // namespace vectorforge
