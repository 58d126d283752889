// Splits of a column with many categories.
//
// The best subset of many categories always seems to gain a lot, even in pure noise. So a node
// first tests whether its categories differ at all, and orders them by their shrunk effects. A
// split then competes with other columns at a discount: only the part of the gap between its two
// sides that is expected to hold on new rows counts.
#pragma once

#include "categories.hpp"

namespace vectorforge {

// `Source` forms the groups and moves them as in CategorySearch, and also gives
// totals(group, ordering, mean), where `mean` is the node's order sum over its weight.
template <class Scorer, class Source>
class ManyCategorySearch {
 public:
  ManyCategorySearch(Search<Scorer>& search, DrawnFeature pick, Source source)
      : search_(search),
        scorer_(search.scorer),
        test_(search.context.options.category_test),
        groups_(search.scratch.groups),
        totals_(search.scratch.category_totals),
        pick_(pick),
        source_(source) {}

  void run() {
    groups_.clear();
    source_.form(groups_);
    bool differs = false;
    for (size_t k = 0; groups_.size() > 1 && k < scorer_.orderings(); ++k) {
      if (find_effects(k)) differs = true, try_prefixes();
      search_.worker.tick(search_.view.rows.size);
    }
    search_.noise_features += !differs;
    if (local_.exists()) submit_subset(local_.candidate(), groups_, scorer_, search_.discounted);
  }

 private:
  bool find_effects(size_t ordering) {
    i64 sum = 0;
    for (Group& group : groups_) sum += group.order_sum = source_.order_sum(group, ordering);
    const double mean = static_cast<double>(sum) / static_cast<double>(scorer_.total_weight());
    totals_.resize(groups_.size());
    for (u32 g = 0; g < groups_.size(); ++g) {
      totals_[g] = source_.totals(groups_[g], ordering, mean);
      totals_[g].group = g;
    }
    return estimate_effects({totals_.data(), totals_.size()}, test_.z);
  }

  void try_prefixes() {
    double mean_effect = 0;
    for (const CategoryTotals& category : totals_) mean_effect += category.weight * category.effect;
    mean_effect /= static_cast<double>(scorer_.total_weight());

    if constexpr (Scorer::kSumsGradients) {
      double squares = 0;
      for (const CategoryTotals& category : totals_)
        squares +=
            category.weight * (category.effect - mean_effect) * (category.effect - mean_effect);
      if (search_.best.exists() &&
          source_.cannot_beat(scorer_.gain(search_.best.candidate().score), squares))
        return;
    }
    sort_by_effect(totals_, search_.scratch.sorting_effects);
    typename Scorer::Scan scan = search_.start();
    const size_t rows = search_.view.size();
    size_t left_rows = 0, best_length = 0;
    double observed = 0, expected = 0;  // the residual of the left side, as it is and when shrunk
    for (size_t i = 0; i + 1 < totals_.size(); ++i) {
      const CategoryTotals& category = totals_[i];
      const Group& group = groups_[category.group];
      source_.move(scan, group);
      left_rows += group.end - group.begin;
      observed += category.residual, expected += category.weight * (category.effect - mean_effect);
      if (category.effect == totals_[i + 1].effect || !(observed < 0)) continue;
      const double reliability = std::min(1.0, expected / observed);
      if (reliability < test_.least_reliability) continue;
      Candidate candidate;
      candidate.pick = pick_, candidate.gain = scorer_.gain(scan.score(-kInfinity));
      candidate.score = candidate.gain * reliability * reliability;
      if (!(candidate.score > 0) || candidate.score < local_.score_to_beat()) continue;
      if (!search_.admit(scan, left_rows, rows - left_rows, candidate)) continue;
      candidate.exact = {};
      if (local_.update(candidate)) best_length = i + 1;
    }
    for (size_t i = 0; best_length && i < totals_.size(); ++i)
      groups_[totals_[i].group].goes_left = i < best_length;
  }

  Search<Scorer>& search_;
  const Scorer& scorer_;
  const CategoryTest test_;
  std::vector<Group>& groups_;
  std::vector<CategoryTotals>& totals_;
  const DrawnFeature pick_;
  const Source source_;
  BestSplit local_;
};

// SortedGroups with their totals. The sums are exact, so they do not depend on the order of the
// rows.
template <class Scorer>
struct SortedTotals : SortedGroups<Scorer> {
  const BuildContext& context;
  Span<const u32> rows;

  CategoryTotals totals(const Group& group, size_t ordering, double mean) const {
    // Sums of the products of an observation's order sum s and its weight w. An observation is a
    // row unless the options say otherwise, and then a row adds its own share of those products.
    const Observations* observations = context.options.observations.get();
    i128 ss = 0, sw = 0, ww = 0;
    i64 observed = 0;
    for (u32 i = group.begin; i < group.end; ++i) {
      const u32 position = this->sorted.position(i);
      const i64 s = this->scorer.order_sum(position, ordering), w = this->scorer.weight(position);
      i64 whole_w = w, whole_s = s, copies = 1;
      if (observations) {
        const size_t row = context.table_row(rows[position]);
        const Observation& whole = (*observations)[row];
        // The scorer's weights are the sample's in a unit of its own.
        const double times = whole.weight / context.sample.weights[rows[position]];
        const auto scaled = [times](i64 value) {
          return static_cast<i64>(std::round(static_cast<double>(value) * times));
        };
        if (times != 1)
          whole_w = std::min(scaled(w), group.weight), whole_s = s / w * whole_w + scaled(s % w);
        copies = whole.count;
      }
      ss += i128{s} * whole_s, sw += i128{s} * whole_w, ww += i128{w} * whole_w;
      observed += copies;
    }
    const auto real = [](i128 sum) { return to_double(static_cast<u128>(sum)); };
    const double weight = static_cast<double>(group.weight), noise = real(ww);
    const double squares = std::max(0.0, real(ss) - mean * (2 * real(sw) - mean * noise));
    const double residual = static_cast<double>(group.order_sum) - mean * weight;
    return {0,       static_cast<double>(std::max<i64>(1, observed)),
            weight,  residual,
            squares, weight * weight / noise,
            noise,   0};
  }
};

template <class Scorer>
void search_many_categories(Search<Scorer>& search, DrawnFeature pick) {
  const BuildContext& context = search.context;
  const Span<const u32> rows = search.view.row_list();
  const SortedItems sorted = sort_feature(context.ranks, pick.feature, rows, search.scratch);
  ManyCategorySearch(search, pick,
                     SortedTotals<Scorer>{{search.scorer, sorted, rows.size}, context, rows})
      .run();
}

}  // namespace vectorforge
