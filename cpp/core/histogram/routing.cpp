#include "routing.hpp"

#include "../tree/traversal.hpp"

#include <numeric>

namespace vectorforge {

void add_tree(const FlatTree& tree, const Table& table, const Objective& objective, double* scores,
              Worker& worker) {
  Buffer<u32> leaves;
  find_leaves(tree, table, leaves.reserve(table.rows), worker);
  for (size_t row = 0; row < table.rows; ++row)
    scores[row] += objective.from_model(tree.nodes[leaves[row]].value);
}

void add_round(const std::vector<FlatTree>& trees, const Table& table, const Objective& objective,
               ScoredRows& rows, Worker& worker) {
  worker.pool.for_each(worker, trees.size(), [&](Worker& helper, size_t output) {
    add_tree(trees[output], table, objective, rows.scores.data() + output * rows.count, helper);
  });
}

std::vector<ListedNode> list_nodes(Node& root) {
  std::vector<ListedNode> nodes{{&root}};
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = *nodes[i].node;
    if (!node.left) continue;
    nodes[i].left = static_cast<u32>(nodes.size());
    nodes.push_back({node.left}), nodes.push_back({node.right});
  }
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (node->left) node->leaves = nodes[node->left].leaves + nodes[node->left + 1].leaves;
  }
  for (const ListedNode& node : nodes) {
    if (!node.left) continue;
    nodes[node.left].first_leaf = node.first_leaf;
    nodes[node.left + 1].first_leaf = node.first_leaf + nodes[node.left].leaves;
  }
  return nodes;
}

Router::Router(const std::vector<ListedNode>& nodes, const TrainingSet& data,
               const BinnedTable& bins, const Kernels& kernels)
    : nodes_(nodes),
      ranks_(data.ranks.view()),
      bins_(bins),
      kernels_(kernels),
      by_sets_(nodes[0].leaves <= 256) {
  size_t byte_tests = 0;
  for (const ListedNode& listed : nodes) {
    byte_tests += listed.left && !listed.node->rule.subset;
  }
  for (const ListedNode& listed : nodes) {
    if (!by_sets_ || !listed.left) continue;
    splits_.push_back({add_test(listed.node->rule, byte_tests), static_cast<u8>(listed.first_leaf),
                       static_cast<u8>(nodes[listed.left + 1].first_leaf),
                       static_cast<u8>(listed.first_leaf + listed.leaves - 1)});
  }
}

size_t Router::ranks_of(size_t feature) const {
  return bins_.bins(feature) ? bins_.bins(feature) : ranks_.highest(feature) + size_t{1};
}

// Returns the position of the test's set.
u32 Router::add_test(const Rule& rule, size_t byte_tests) {
  if (!rule.subset) {
    const size_t last_left = bins_.edges(rule.feature).first_bin_above(rule.threshold) - 1;
    tests_.push_back({nullptr, static_cast<u8>(last_left),
                      !rule.missing_left && bins_.has_missing(rule.feature)});
    const auto place = std::find(features_.begin(), features_.end(), rule.feature);
    feature_of_test_.push_back(static_cast<u32>(place - features_.begin()));
    if (place == features_.end()) features_.push_back(rule.feature);
    return static_cast<u32>(tests_.size() - 1);
  }
  auto lookup = std::find_if(lookups_.begin(), lookups_.end(), [&](const Lookup& each) {
    return each.feature == rule.feature && each.splits < 64;
  });
  if (lookup == lookups_.end())
    lookup = lookups_.insert(lookup, {rule.feature, 0, std::vector<u64>(ranks_of(rule.feature))});
  const u64 bit = u64{1} << lookup->splits;
  std::vector<u64>& sides = lookup->sides;
  if (!rule.left_is_heavier) {
    for (u64& word : sides) word |= bit;
  }
  for (const u32 code : rule.left_is_heavier ? rule.subset->right : rule.subset->left)
    sides[code + 1] ^= bit;
  sides[0] = rule.missing_left ? sides[0] & ~bit : sides[0] | bit;
  return static_cast<u32>(byte_tests + 64 * static_cast<size_t>(lookup - lookups_.begin()) +
                          lookup->splits++);
}

void Router::descend(RowRange range, u32* leaves, SumScratch& scratch) const {
  RowSet* sets = scratch.sets.reserve(tests_.size() + 64 * lookups_.size());
  const size_t size = range.end - range.begin,
               height = bins_.is_sparse() ? divide_up(size, kSetRows) * kSetRows + 64 : 0;
  u8* spare = scratch.sides.reserve(features_.size() * height);
  const u8* columns[256];
  ByteTest tests[256];
  for (size_t k = 0; k < features_.size(); ++k)
    columns[k] = bins_.stretch(features_[k], range, spare + k * height);
  for (size_t k = 0; k < tests_.size(); ++k)
    tests[k] = tests_[k], tests[k].column = columns[feature_of_test_[k]];
  for (size_t first = range.begin; first < range.end; first += kSetRows, leaves += kSetRows) {
    const size_t count = std::min(kSetRows, range.end - first);
    const size_t done = first - range.begin;
    for (size_t k = 0; k < features_.size() && !bins_.is_sparse(); ++k) {
      for (size_t i = done + kSetRows; i < std::min(size, done + 2 * kSetRows); i += 64)
        __builtin_prefetch(columns[k] + i, 0, 2);
    }
    kernels_.compare({tests, tests_.size()}, done, sets);
    for (size_t k = 0; k < lookups_.size(); ++k) {
      const size_t feature = lookups_[k].feature, stride = ranks_.stride();
      u32 entries[kSetRows];
      if (bins_.bins(feature)) {
        std::copy_n(bins_.column(feature) + first, count, entries);
      } else {
        const u32* column = ranks_.data() + ranks_.offset(feature) + first * stride;
        for (size_t i = 0; i < count; ++i) entries[i] = column[i * stride];
      }
      std::fill(entries + count, entries + kSetRows, 0u);
      kernels_.look_up(lookups_[k].sides.data(), entries, sets + tests_.size() + 64 * k);
    }
    alignas(64) u8 numbers[kSetRows];
    kernels_.descend({splits_.data(), splits_.size()}, sets, numbers);
    std::copy_n(numbers, count, leaves);
  }
}

void Router::read(size_t feature, Span<const u32> rows, u32* ranks) const {
  if (bins_.bins(feature)) return bins_.read(feature, rows, ranks);
  ranks_.for_each(feature, rows, [ranks](size_t i, u32 rank) { ranks[i] = rank; });
}

// Sets 1 for left and 2 for right, at least at these ranks, and 0 for a missing value.
static void write_sides(const Rule& rule, Span<const u32> ranks, u8* sides) {
  const u8 heavier = rule.left_is_heavier ? 1 : 2;
  for (const u32 rank : ranks) sides[rank] = heavier;
  for (const u32 code : rule.left_is_heavier ? rule.subset->right : rule.subset->left)
    sides[code + 1] = 3 - heavier;
  sides[0] = 0;
}

void Router::partition(RowRange range, u32* leaves, SumScratch& scratch) const {
  const size_t count = range.end - range.begin;
  u32 *rows = scratch.rows.reserve(count), *ranks = scratch.bins.reserve(count),
      *right = scratch.spare.reserve(count + 16);
  std::iota(rows, rows + count, static_cast<u32>(range.begin));
  for (std::vector<std::pair<u32, Span<u32>>> pending{{0, {rows, count}}}; !pending.empty();) {
    auto [at, own] = pending.back();
    pending.pop_back();
    for (; nodes_[at].left && own.size > 0; at = nodes_[at].left) {
      const Rule& rule = nodes_[at].node->rule;
      read(rule.feature, {own.data, own.size}, ranks);
      Cut cut{1, rule.missing_left};
      if (rule.subset) {
        u8* sides = scratch.sides.reserve(ranks_of(rule.feature));
        write_sides(rule, {ranks, own.size}, sides);
        for (u32& rank : Span<u32>{ranks, own.size}) rank = sides[rank];
      } else {
        cut.rank = static_cast<u32>(bins_.edges(rule.feature).first_bin_above(rule.threshold) - 1);
      }
      Partition parts;
      kernels_.partition(own.data, {ranks, own.size}, cut, right, parts);
      std::copy_n(right, own.size - parts.left_count, own.data + parts.left_count);
      pending.emplace_back(nodes_[at].left + 1, own.after(parts.left_count));
      own = own.first(parts.left_count);
    }
    for (const u32 row : own) leaves[row - range.begin] = nodes_[at].first_leaf;
  }
}

}  // namespace vectorforge
