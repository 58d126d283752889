// Boosting's search of a column with many categories. It sums the gradients by category in one
// pass, where other trees sort the rows.
#pragma once

#include "../../tree/search/many_categories.hpp"
#include "newton_scorer.hpp"

namespace vectorforge {

// The sums of a node's rows by category. They borrow the scratch's table, and leave it clean.
class CategorySums {
 public:
  CategorySums(const NewtonScorer& scorer, const RankView& ranks, size_t feature,
               Span<const u32> rows, SearchScratch& scratch, const Worker& worker);
  CategorySums(const CategorySums&) = delete;
  ~CategorySums();

  void form(std::vector<Group>& groups) const;
  void move(NewtonScorer::Scan& scan, const Group& group) const {
    scan.move_sum(table_[group.rank].sum);
  }
  i64 order_sum(const Group& group, size_t) const { return table_[group.rank].sum[0]; }

  // A gradient's variance is taken to be in proportion to its hessian.
  CategoryTotals totals(const Group& group, size_t, double mean) const {
    const double weight = static_cast<double>(group.weight), count = group.end;
    const double sum = static_cast<double>(group.order_sum), residual = sum - mean * weight;
    const double squares = to_double(table_[group.rank].squares);
    const double within = std::max(0.0, squares - sum * sum / count);
    return {0, count, weight, residual, within + residual * residual / count, count, weight, 0};
  }

 private:
  const NewtonScorer& scorer_;
  CategorySum* table_;
  Span<u32> present_;  // the ranks that have rows, ascending
};

template <class Scorer>
void search_category_sums(Search<Scorer>& search, DrawnFeature pick) {
  const CategorySums sums(search.scorer, search.context.ranks, pick.feature, search.view.row_list(),
                          search.scratch, search.worker);
  ManyCategorySearch<Scorer, const CategorySums&>(search, pick, sums).run();
}

// search_ranks calls this in place of the template, so the exact and the binned search agree.
inline void search_many_categories(Search<NewtonScorer>& search, DrawnFeature pick) {
  search_category_sums(search, pick);
}

}  // namespace vectorforge
