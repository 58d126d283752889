#include "gradient_splitter.hpp"

namespace vectorforge {

bool GradientSplitter::best_split(const BuildContext& context, IndexView& view, Worker& worker,
                                  Arena& arena, Split& split) {
  set_total(view, total_of(view));
  const NewtonScorer scorer = make_scorer(view, total_of(view));
  return !scorer.is_pure() && search(scorer, SearchRanks{}, context, view, worker, arena, split);
}

// The search summed hessians, so the heavier child is found here, from the rows' weights.
void GradientSplitter::complete_rule(const BuildContext& context, const IndexView& view, Cut cut,
                                     const Partition& parts, Rule& rule) const {
  const Span<const u32> rows = view.row_list();
  const NodeWeights weights(context.sample.weights, rows);
  rule.left_is_heavier =
      weights.total(rows.first(parts.left_count)) >= weights.total(rows.after(parts.left_count));
  Splitter::complete_rule(context, view, cut, parts, rule);
}

void GradientSplitter::after_partition(const BuildContext& context, const IndexView& parent,
                                       const Split& split, IndexView& left, IndexView& right,
                                       Worker&) {
  left.state = node_of(parent).children, right.state = node_of(parent).children + 1;
  set_total(left, tree_.gradients.layout.pack(split.left_sum, split.left_weight, left.size()));
  set_total(right, total_of(parent) - total_of(left));

  // The search knows only Newton steps, so the bounds of refitted leaves are found here.
  const double sign = context.options.monotonic_sign(split.rule.feature);
  if (sign == 0 || !settings_.objective.refits_leaves()) return;
  left.bounds = right.bounds = parent.bounds;
  meet_halfway(refitted_value(left), refitted_value(right), sign, left.bounds, right.bounds);
}

void GradientSplitter::fit_leaf(const BuildContext&, const IndexView& view, Arena&, Node& leaf) {
  const Objective& objective = settings_.objective;
  const NodeWeights weights(tree_.sample.weights, view.row_list());
  leaf.weight = static_cast<double>(weights.total(view.row_list())) * weights.unit();
  const double best = objective.refits_leaves() ? refitted_value(view) : newton_step(view);
  leaf.value = settings_.leaf_value(best, view.bounds);
}

double GradientSplitter::newton_step(const IndexView& view) const {
  const Gradients& gradients = tree_.gradients;
  const GradientSum total = total_of(view);
  const double hessian =
      static_cast<double>(gradients.layout.hessian(total)) * gradients.hessian_unit;
  return static_cast<double>(total.gradient()) * gradients.gradient_unit /
         std::max(hessian + settings_.l2, settings_.min_hessian);
}

double GradientSplitter::refitted_value(const IndexView& view) {
  const Objective& objective = settings_.objective;
  weigh_values(view.row_list(), tree_.sample.weights, leaf_scratch.values, [&](u32 row) {
    return objective.residual(settings_.rows, row, tree_.derivatives->output);
  });
  return objective.refit_leaf(leaf_scratch.values, tree_.derivatives->output, *leaf_scratch.worker);
}

}  // namespace vectorforge
