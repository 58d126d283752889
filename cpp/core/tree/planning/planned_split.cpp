#include "planned_split.hpp"

namespace vectorforge {

Split PlannedSplit::for_builder(Arena& arena) const {
  Split split;
  split.rule.feature = feature, split.cut = cut;
  if (left.empty()) return split;
  const auto codes_of = [&](const std::vector<u32>& ranks) {
    u32 *codes = arena.make<u32>(ranks.size()), *end = codes;
    for (const u32 rank : ranks) {
      if (rank > 0) *end++ = rank - 1;
    }
    std::sort(codes, end);
    return Span<const u32>{codes, static_cast<size_t>(end - codes)};
  };
  Subset& subset = *arena.make<Subset>() = {codes_of(left), codes_of(right)};
  split.cut.missing_left = std::count(left.begin(), left.end(), 0u);
  // As in the greedy search, the side with the first category is the left.
  if (subset.left.size == 0 || (subset.right.size > 0 && subset.right[0] < subset.left[0]))
    std::swap(subset.left, subset.right), split.cut.missing_left ^= true;
  split.rule.subset = &subset;
  return split;
}

double measure_split(const BuildContext& context, const IndexView& view, Splitter& splitter,
                     Split& split) {
  std::vector<u32> rows(view.rows.begin(), view.rows.end());
  IndexView copy = view;
  copy.rows = {rows.data(), rows.size()};
  Arena arena;
  Node whole, left, right;
  splitter.fit_leaf(context, copy, arena, whole);
  const auto children = Partitioner().partition(context, copy, split, splitter, whole.rule);
  splitter.fit_leaf(context, children.first, arena, left);
  splitter.fit_leaf(context, children.second, arena, right);
  split.gain = std::max(0.0, whole.loss - (left.loss + right.loss));
  split.rule.left_is_heavier = left.weight >= right.weight;
  return std::min(left.weight, right.weight);
}

}  // namespace vectorforge
