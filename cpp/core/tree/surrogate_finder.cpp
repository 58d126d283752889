#include "surrogate_finder.hpp"

#include "partitioner.hpp"
#include "search/scan.hpp"

namespace vectorforge {

namespace {

// A learned side for missing values must beat the surrogates by this many times the mean loss of a
// row. For squared error that is about a test at the 5% level.
constexpr double kEvidence = 4;
// Without a loss to compare them by, the learned side wins from this many missing values on.
constexpr size_t kRowsToLearnSide = 20;

// A column of many categories mimics any split by chance, and a constrained one would break its
// constraint. Features of the split's own column are missing when it is.
bool can_stand_in(const BuildContext& context, size_t feature, size_t primary) {
  const Schema& schema = context.data.schema;
  return schema.column_of(feature) != schema.column_of(primary) &&
         schema.features[feature].kind != Kind::text &&
         !has_many_levels(schema.features[feature]) && context.options.monotonic_sign(feature) == 0;
}

}  // namespace

i64 SurrogateFinder::cut_numbers(const BuildContext& context, Span<const u32> rows,
                                 const u64* sorted, Surrogate& surrogate) const {
  size_t first = 0, known = 0;
  while (key_of(sorted[first]) == 0) ++first;
  i64 left = 0, right = 0;
  for (size_t i = first; i < rows.size; ++i) {
    const i64 weight = sides_.weights[index_of(sorted[i])];
    left += std::max<i64>(weight, 0), right -= std::min<i64>(weight, 0), known += weight != 0;
  }
  // `lead` is by how much the left's weight exceeds the right's, below the cut.
  i64 best = 0, lead = 0;
  size_t last_below = 0;
  for (size_t i = first, below = 0; i + 1 < rows.size; ++i) {
    const i64 weight = sides_.weights[index_of(sorted[i])];
    lead += weight, below += weight != 0;
    const i64 agreeing = std::max(right + lead, left - lead);
    if (agreeing <= best || key_of(sorted[i]) == key_of(sorted[i + 1]) || below < 2 ||
        known - below < 2)
      continue;
    best = agreeing, last_below = i, surrogate.is_reversed = right + lead < left - lead;
  }
  if (best <= std::max(sides_.left, sides_.right)) return 0;
  const auto value_at = [&](size_t i) {
    return context.data.table.columns[surrogate.feature].at(
        context.table_row(rows[index_of(sorted[i])]));
  };
  surrogate.threshold = threshold_between(
      value_at(last_below), value_at(last_below + !context.options.observed_threshold));
  return best;
}

i64 SurrogateFinder::divide_categories(const u64* sorted, Surrogate& surrogate) const {
  const bool left_is_heavier = sides_.left >= sides_.right;
  i64 agreeing = 0;
  size_t corrected = 0;  // the rows of the lighter side that it sends there
  for (size_t i = 0; i < sides_.weights.size();) {
    const u32 rank = key_of(sorted[i]);
    i64 left = 0, right = 0;
    size_t lighter_rows = 0;
    for (; key_of(sorted[i]) == rank; ++i) {
      const i64 weight = sides_.weights[index_of(sorted[i])];
      left += std::max<i64>(weight, 0), right -= std::min<i64>(weight, 0);
      lighter_rows += left_is_heavier ? weight < 0 : weight > 0;
    }
    if (rank == 0 || left + right == 0) continue;
    const bool goes_left = left == right ? left_is_heavier : left > right;
    (goes_left ? surrogate.left : surrogate.right).push_back(rank - 1);
    agreeing += std::max(left, right), corrected += goes_left != left_is_heavier ? lighter_rows : 0;
  }
  return corrected < 2 ? 0 : agreeing;
}

Surrogates SurrogateFinder::find(const BuildContext& context, Span<const u32> rows, u32 primary,
                                 Worker& worker) {
  const double total = static_cast<double>(sides_.left + sides_.right);
  const i64 heavier = std::max(sides_.left, sides_.right);
  Surrogates found;
  for (u32 j = 0; j < context.data.features(); ++j) {
    if (!can_stand_in(context, j, primary)) continue;
    const u64* sorted = sort_feature(context.ranks, j, rows, context.scratch[worker.index]).items;
    worker.tick(4 * rows.size);
    Surrogate surrogate;
    surrogate.feature = j, surrogate.is_by_level = has_levels(context.data.schema.features[j].kind);
    const i64 agreeing = context.data.is_categorical(j)
                             ? divide_categories(sorted, surrogate)
                             : cut_numbers(context, rows, sorted, surrogate);
    if (agreeing <= heavier) continue;
    surrogate.agreement = static_cast<double>(agreeing) / total;
    surrogate.adjusted = static_cast<double>(agreeing - heavier) /
                         static_cast<double>(std::min(sides_.left, sides_.right));
    const auto is_as_good = [&](const Surrogate& other) {
      return other.agreement >= surrogate.agreement;
    };
    found.insert(std::partition_point(found.begin(), found.end(), is_as_good),
                 std::move(surrogate));
    if (found.size() > context.options.surrogates) found.pop_back();
  }
  return found;
}

// Returns false, and changes nothing, if the rows are to stay on the side that the search learned.
bool SurrogateFinder::reroute(const BuildContext& context, const IndexView& view,
                              const Surrogates& surrogates, Splitter& splitter, Node& node,
                              Children& children) {
  const TreeOptions& options = context.options;
  std::vector<u32> moved, right;
  for (size_t i = 0; i < view.rows.size; ++i) {
    const auto cell = [&](u32 feature) {
      return context.data.table.columns[feature].at(context.table_row(view.rows[i]));
    };
    const bool goes_right =
        sides_.weights[i]
            ? sides_.weights[i] < 0
            : surrogate_goes_right(surrogates, cell).value_or(sides_.left < sides_.right);
    (goes_right ? right : moved).push_back(view.rows[i]);
  }
  const size_t left_rows = moved.size();
  if (std::min(left_rows, right.size()) < options.min_samples_leaf) return false;
  moved.insert(moved.end(), right.begin(), right.end());

  const auto divided = [&](Span<u32> rows) {
    Children parts = children;
    parts.first.rows = rows.first(left_rows), parts.first.count = left_rows;
    parts.second.rows = rows.after(left_rows), parts.second.count = right.size();
    return parts;
  };
  const auto as_leaf = [&](const IndexView& rows) {
    Node leaf;
    splitter.fit_leaf(context, rows, arena_, leaf);
    arena_.clear();
    return leaf;
  };
  const Children trial = divided({moved.data(), moved.size()});
  const Node new_left = as_leaf(trial.first), new_right = as_leaf(trial.second);
  if (std::min(new_left.weight, new_right.weight) < context.min_leaf_weight) return false;
  const double learned = as_leaf(children.first).loss + as_leaf(children.second).loss;
  const double lost = new_left.loss + new_right.loss - learned;
  if (options.criterion->has_leaf_losses()
          ? lost * static_cast<double>(view.rows.size) > kEvidence * (learned + node.loss)
          : view.rows.size - sides_.present >= kRowsToLearnSide)
    return false;

  std::copy(moved.begin(), moved.end(), view.rows.data);
  children = divided(view.rows);
  node.loss = std::max(0.0, node.loss - lost);
  node.rule.saw_missing = false;
  node.rule.missing_left = node.rule.left_is_heavier = sides_.left >= sides_.right;
  return true;
}

void SurrogateFinder::add(const BuildContext& context, const IndexView& view, Worker& worker,
                          Splitter& splitter, Node& node, Children& children) {
  // A planned subtree was chosen for exactly these rows on each side.
  if (node.rule.saw_missing && context.options.planning != Planning::greedy) return;
  const Span<const u32> rows = view.row_list();
  const NodeWeights weights(context.sample.weights, rows);
  sides_.weights.assign(rows.size, 0);
  sides_.left = sides_.right = 0, sides_.present = 0;
  context.ranks.for_each(node.rule.feature, rows, [&](size_t i, u32 rank) {
    if (rank == 0) return;
    const bool is_left = i < children.first.rows.size;
    (is_left ? sides_.left : sides_.right) += weights[rows[i]], ++sides_.present;
    sides_.weights[i] = is_left ? weights[rows[i]] : -weights[rows[i]];
  });
  if (sides_.left == 0 || sides_.right == 0) return;
  Surrogates found = find(context, rows, node.rule.feature, worker);
  if (found.empty()) return;
  if (node.rule.saw_missing && !reroute(context, view, found, splitter, node, children)) return;
  node.surrogates = &kept_.emplace_back(std::move(found));
}

}  // namespace vectorforge
