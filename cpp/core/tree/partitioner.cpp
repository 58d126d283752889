#include "partitioner.hpp"

namespace vectorforge {

namespace {

constexpr size_t kGapsAtOnce = 64;
// This many rows and their ranks stay in the cache from being read to being moved.
constexpr size_t kRanksAtOnce = 4096;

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

// Every category of the node is in the subset, so stale elements of the result are never read.
const u8* Partitioner::subset_sides(const BuildContext& context, const Rule& rule) {
  u8* sides = sides_.reserve(context.data.schema.features[rule.feature].levels.size() + 1);
  sides[0] = 0;
  for (const u32 code : rule.subset->left) sides[code + 1] = 1;
  for (const u32 code : rule.subset->right) sides[code + 1] = 2;
  return sides;
}

Partition Partitioner::move_rows(const BuildContext& context, const IndexView& view,
                                 const Split& split, const Splitter& splitter) {
  const Span<const u32> rows = view.row_list();
  const u8* sides = split.rule.subset ? subset_sides(context, split.rule) : nullptr;
  const Cut cut = sides ? Cut{1, split.cut.missing_left} : split.cut;
  // A sparse column is read in one piece, since each read may scan all of its cells.
  const size_t step = context.data.table.sparse ? rows.size : std::min(rows.size, kRanksAtOnce);
  u32 *ranks = ranks_.reserve(step), *right = spare_.reserve(rows.size + 16);
  Partition parts;
  while (parts.count < rows.size) {
    const size_t count = std::min(step, rows.size - parts.count);
    splitter.read_ranks(context, split.rule.feature, rows.after(parts.count).first(count), ranks);
    for (size_t i = 0; sides && i < count; ++i) ranks[i] = sides[ranks[i]];
    context.kernels.partition(view.rows.data, {ranks, count}, cut, right, parts);
  }
  std::copy_n(right, rows.size - parts.left_count, view.rows.data + parts.left_count);
  return parts;
}

std::pair<IndexView, IndexView> Partitioner::partition(const BuildContext& context,
                                                       const IndexView& view, const Split& split,
                                                       const Splitter& splitter, Rule& rule) {
  rule = split.rule;
  const std::optional<Partition> foreseen = splitter.foresee_partition(context, view, split);
  const Partition parts = foreseen ? *foreseen : move_rows(context, view, split, splitter);
  splitter.complete_rule(context, view, split.cut, parts, rule);

  const bool observed = context.options.observed_threshold;
  if (!rule.subset && parts.has_above() && (observed || std::isnan(rule.threshold))) {
    gaps_.push_back({&rule, &context.data.table.columns[rule.feature],
                     context.table_row(static_cast<u32>(parts.below)),
                     context.table_row(static_cast<u32>(observed ? parts.below : parts.above))});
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
