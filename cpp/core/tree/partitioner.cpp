#include "partitioner.hpp"

namespace vectorforge {

namespace {

constexpr size_t kGapsAtOnce = 64;

std::pair<IndexView, IndexView> child_views(const IndexView& view, const Split& split,
                                            size_t left_count, const TreeOptions& options) {
  IndexView left{view.rows.first(left_count), view.depth + 1,
                 view.random.derive(Purpose::left_child), view.bounds};
  IndexView right{view.rows.after(left_count), view.depth + 1,
                  view.random.derive(Purpose::right_child), view.bounds};
  const double sign = options.monotonic_sign(split.rule.feature);
  if (sign > 0) left.bounds.high = right.bounds.low = split.middle;
  if (sign < 0) left.bounds.low = right.bounds.high = split.middle;
  return {left, right};
}

}  // namespace

double threshold_between(double below, double above) {
  const double middle = midpoint(below, above);
  return (middle >= below && middle < above ? middle : below) + 0.0;
}

Partition Partitioner::by_subset(const BuildContext& context, const IndexView& view,
                                 const Split& split) {
  // Every category of the node is in the subset, so stale elements of `sides` are never read.
  u8* sides = sides_.reserve(context.data.schema.features[split.rule.feature].levels.size() + 1);
  sides[0] = 0;
  for (const u32 code : split.rule.subset->left) sides[code + 1] = 1;
  for (const u32 code : split.rule.subset->right) sides[code + 1] = 2;
  for (u32& rank : Span<u32>{ranks_.data(), view.rows.size}) rank = sides[rank];
  return context.kernels.partition(view.rows, ranks_.data(), {1, split.cut.missing_left},
                                   spare_.data());
}

std::pair<IndexView, IndexView> Partitioner::partition(const BuildContext& context,
                                                       const IndexView& view, const Split& split,
                                                       const Splitter& splitter, Rule& rule) {
  rule = split.rule;
  u32* ranks = ranks_.reserve(view.rows.size);
  splitter.read_ranks(context, rule.feature, view.row_list(), ranks);
  u32* spare = spare_.reserve(view.rows.size + 16);
  const Partition parts = rule.subset
                              ? by_subset(context, view, split)
                              : context.kernels.partition(view.rows, ranks, split.cut, spare);

  if (split.weighs_children) {
    const NodeWeights weights(context.sample.weights, view.row_list());
    rule.left_is_heavier = weights.total(view.row_list().first(parts.left_count)) >=
                           weights.total(view.row_list().after(parts.left_count));
  }
  rule.saw_missing = parts.saw_missing;
  rule.missing_left = parts.saw_missing ? split.cut.missing_left : rule.left_is_heavier;
  const bool observed = context.options.observed_threshold;
  if (!rule.subset && !parts.has_above) {
    rule.threshold = kInfinity;
  } else if (!rule.subset && (observed || std::isnan(rule.threshold))) {
    gaps_.push_back({&rule, &context.data.table.columns[rule.feature],
                     context.table_row(parts.row_below),
                     context.table_row(observed ? parts.row_below : parts.row_above)});
    if (gaps_.size() == kGapsAtOnce) finish();
  }
  return child_views(view, split, parts.left_count, context.options);
}

void Partitioner::finish() {
  for (const Gap& gap : gaps_) {
    __builtin_prefetch(gap.column->address(gap.row_below));
    __builtin_prefetch(gap.column->address(gap.row_above));
  }
  for (const Gap& gap : gaps_) {
    gap.rule->threshold =
        threshold_between(gap.column->at(gap.row_below), gap.column->at(gap.row_above));
  }
  gaps_.clear();
}

}  // namespace vectorforge
