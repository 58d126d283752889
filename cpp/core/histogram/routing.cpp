#include "routing.hpp"

#include "../tree/traversal.hpp"

namespace vectorforge {

namespace {

// The side of a bin whose values lie on both sides of the threshold.
constexpr u8 kMixed = 2;

// Moves the rows that go left to the front, without a branch, and returns their number.
template <class GoesRight>
size_t partition_by(Span<u32> rows, u32* spare, GoesRight goes_right) {
  size_t right = 0;
  for (size_t i = 0; i < rows.size; ++i) {
    const u32 row = rows[i];
    rows[i - right] = spare[right] = row;
    right += goes_right(i, row);
  }
  std::copy_n(spare, right, rows.end() - right);
  return rows.size - right;
}

}  // namespace

void add_round(const std::vector<FlatTree>& trees, const Table& table, const Objective& objective,
               ScoredRows& rows, Worker& worker) {
  worker.pool.for_each(worker, trees.size(), [&](Worker& helper, size_t output) {
    Buffer<u32> leaves;
    find_leaves(trees[output], table, leaves.reserve(table.rows), helper);
    double* scores = &rows.scores[output * rows.count];
    for (size_t row = 0; row < table.rows; ++row)
      scores[row] += objective.from_model(trees[output].nodes[leaves[row]].value);
  });
}

size_t Router::partition(const FlatTree& tree, const FlatNode& node, const TrainingSet& data,
                         const BinnedTable& bins, Span<u32> rows) {
  const size_t feature = node.feature();
  const RankView ranks = data.ranks.view();
  const size_t size = bins.bins(feature) ? bins.bins(feature) : ranks.highest(feature) + 1;
  u8* sides = sides_.reserve(size + 1);
  if (node.has(FlatNode::by_subset)) {
    const bool heavier = node.has(FlatNode::right_is_heavier);
    std::fill_n(sides, size, u8{heavier});
    for (const u32 code : heavier ? tree.subset(node).left : tree.subset(node).right)
      sides[code + 1] = !heavier;
  } else {
    bool is_mixed;
    const size_t above = bins.first_bin_above(feature, node.value, is_mixed);
    std::fill_n(sides, above, u8{0}), std::fill(sides + above, sides + size, u8{1});
    if (is_mixed) sides[above] = kMixed;
  }
  sides[0] = node.has(FlatNode::missing_right);

  if (bins.bins(feature) == 0) {
    const u32* column = ranks.data() + ranks.offset(feature);
    return partition_by(rows, spare_.data(), [=, stride = ranks.stride()](size_t, u32 row) {
      return sides[column[row * stride]];
    });
  }
  const auto side_of = [&, sides](size_t bin, u32 row) -> size_t {
    if (__builtin_expect(sides[bin] != kMixed, 1)) return sides[bin];
    return bins.value(data.table, feature, row) > node.value;
  };
  if (const u8* column = bins.column(feature))
    return partition_by(rows, spare_.data(),
                        [=](size_t, u32 row) { return side_of(column[row], row); });
  u32* found = bins_.reserve(rows.size);
  bins.read(feature, {rows.data, rows.size}, found);
  return partition_by(rows, spare_.data(),
                      [=](size_t i, u32 row) { return side_of(found[i], row); });
}

void Router::add_tree(const FlatTree& tree, const TrainingSet& data, const BinnedTable& bins,
                      Span<const u32> rows, const Objective& objective, double* scores) {
  std::copy(rows.begin(), rows.end(), rows_.reserve(rows.size));
  spare_.reserve(rows.size);
  pending_.assign(1, {tree.nodes.data(), {rows_.data(), rows.size}});
  while (!pending_.empty()) {
    auto [node, own] = pending_.back();
    pending_.pop_back();
    for (; !node->is_leaf() && own.size > 0; ++node) {
      const size_t left = partition(tree, *node, data, bins, own);
      pending_.push_back({node + node->link, own.after(left)});
      own = own.first(left);
    }
    const double added = objective.from_model(node->value);
    for (const u32 row : own) scores[row] += added;
  }
}

}  // namespace vectorforge
