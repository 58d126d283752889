#include "regression.hpp"

namespace vectorforge {

void RegressionCriterion::fit_leaf(const BuildContext& context, const IndexView& view,
                                   LeafScratch& scratch, Arena&, Node& leaf) const {
  if (view.rows.size == 1) {
    leaf.weight = context.sample.weights[view.rows[0]];
    leaf.value = context.sample.values[view.rows[0]];
  } else {
    fit_rows(context, view, scratch, leaf);
  }
  leaf.value = std::clamp(leaf.value, view.bounds.low, view.bounds.high) + 0.0;
}

void RegressionCriterion::fit_rows(const BuildContext& context, const IndexView& view,
                                   LeafScratch& scratch, Node& leaf) const {
  const double* y = context.sample.values;
  const Span<const u32> rows = view.row_list();
  const NodeWeights weights(context.sample.weights, rows);
  leaf.weight = static_cast<double>(weights.total(rows)) * weights.unit();
  const auto [low, high] = value_range(y, rows);
  leaf.value = low;
  if (low == high) return;

  leaf.value = stores_split_values() ? split_value(context, view, scratch)
                                     : weighted_mean(y, rows, weights, {low, high});
  // A convex loss is largest at the lowest or the highest target. The 2 covers rounding.
  WideMean mean_loss(2 * std::max(loss(low, leaf.value), loss(high, leaf.value)));
  for (const u32 row : rows) mean_loss.add(loss(y[row], leaf.value), weights[row]);
  leaf.loss = mean_loss.result() * leaf.weight;
}

}  // namespace vectorforge
