// Boosting's search of a column with many categories. It sums the gradients by category in one
// pass, where other trees sort the rows.
#pragma once

#include "../tree/search/many_categories.hpp"
#include "bins.hpp"
#include "newton_scorer.hpp"

namespace vectorforge {

// Adds the sums by category to a node's histogram, and subtracts them from the parent's, which then
// serves the larger child. Where that would not save time, neither histogram gets them.
void sum_categories(const BuildContext& context, const IndexView& view, RowSums gradients,
                    Histogram& histogram, Histogram* parent, size_t parent_rows, Worker& worker);

// Adds those sums for the given rows, even where they would not save time. `parent` may be null.
void add_categories(const BuildContext& context, Span<const u32> rows, RowSums gradients,
                    Histogram& histogram, Histogram* parent, Worker& worker);

// Where a feature's categories begin in a histogram. Given the number of features in place of one,
// it returns the number of all categories.
size_t category_offset(const BuildContext& context, size_t feature);

// The sums of a node's rows by category. If its histogram lacks them, or it has none, they are made
// in the worker's scratch table, which is left clean.
class CategorySums {
 public:
  CategorySums(const NewtonScorer& scorer, const BuildContext& context, size_t feature,
               Span<const u32> rows, const Histogram* histogram, const Worker& worker);
  CategorySums(const CategorySums&) = delete;
  ~CategorySums();

  void form(std::vector<Group>& groups) const;
  void move(NewtonScorer::Scan& scan, const Group& group) const {
    scan.move_sum(table_[group.rank].sum);
  }
  i64 order_sum(const Group& group, size_t) const { return table_[group.rank].sum.gradient(); }

  // Whether no split can have a discounted gain above `gain`, given the weighted sum of the squared
  // effects. The L2 penalty only lowers a gain.
  bool cannot_beat(double gain, double effect_squares) const {
    return scorer_.gain_of_squares(effect_squares) * (1 + 1e-6) < gain;
  }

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
  bool is_scratch_;
  Span<u32> present_;  // the ranks that have rows, ascending
};

template <class Scorer>
void search_category_sums(Search<Scorer>& search, DrawnFeature pick, const Histogram* histogram) {
  const CategorySums sums(search.scorer, search.context, pick.feature, search.view.row_list(),
                          histogram, search.worker);
  ManyCategorySearch<Scorer, const CategorySums&>(search, pick, sums).run();
}

// search_ranks calls this in place of the template, so the exact and the binned search agree.
inline void search_many_categories(Search<NewtonScorer>& search, DrawnFeature pick) {
  search_category_sums(search, pick, nullptr);
}

}  // namespace vectorforge
