#include "compiled_trees.hpp"

namespace vectorforge {

static constexpr size_t kMostLeaves = 4096, kMostFullLeaves = 256;
// A split of a full tree costs about this many times less than one of another.
static constexpr size_t kFullTreeGain = 4;

// The number of leaves that a compiled tree has.
static size_t compiled_leaves(const FlatTree& tree) {
  const size_t full = size_t{1} << std::min<size_t>(tree.depth, 20);
  return full <= std::min(kMostFullLeaves, kFullTreeGain * tree.leaf_count()) ? full
                                                                              : tree.leaf_count();
}

std::optional<CompiledTrees> CompiledTrees::compile(Span<const FlatTree> trees) {
  const auto is_unfit = [](const FlatTree& tree) {
    return tree.leaf_count() > kMostLeaves || !tree.surrogates.empty();
  };
  if (std::any_of(trees.begin(), trees.end(), is_unfit)) return std::nullopt;
  std::vector<u32> positions;
  std::optional<SplitTests> tests = SplitTests::collect(trees, positions);
  if (!tests) return std::nullopt;
  CompiledTrees compiled;
  compiled.tests_ = std::move(*tests);
  size_t leaves = 0;
  for (const FlatTree& tree : trees) leaves += compiled_leaves(tree);
  compiled.levels_.reserve(leaves), compiled.nodes_.reserve(leaves),
      compiled.values_.reserve(leaves);
  const u32* next = positions.data();
  for (const FlatTree& tree : trees) {
    const size_t splits = compiled_leaves(tree) - 1;
    const bool is_full = is_small(tree) && static_cast<size_t>(bit_width(splits)) == tree.depth &&
                         (splits & (splits + 1)) == 0;
    compiled.trees_.push_back({is_full ? compiled.levels_.size() : compiled.splits_.size(),
                               compiled.nodes_.size(), splits, tree.depth, is_full});
    is_full ? compiled.add_full_tree(tree, next) : compiled.add_other_tree(tree, next);
    next += tree.leaf_count() - 1;
    if (!is_small(tree)) compiled.large_splits_ += splits;
    compiled.path_cost_ +=
        1 + static_cast<double>(std::min<size_t>(tree.depth, 10)) * (tree.has_levels ? 4 : 1);
  }
  return compiled;
}

void CompiledTrees::add_full_tree(const FlatTree& tree, const u32* tests) {
  const Tree& own = trees_.back();
  levels_.resize(own.first_split + own.splits, SplitTests::kNoTest);
  nodes_.resize(own.first_leaf + own.splits + 1), values_.resize(nodes_.size());
  // The root is place 1, and the children of place p are 2p and 2p + 1.
  struct Place {
    u32 place, leaf;
  } places[2 * kMostFullLeaves];
  places[0] = {1, 0};
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    const FlatNode& node = tree.nodes[i];
    const auto [place, leaf] = places[i];
    if (node.is_leaf()) {
      nodes_[own.first_leaf + leaf] = i, values_[own.first_leaf + leaf] = node.value;
      continue;
    }
    levels_[own.first_split + place - 1] = *tests++;
    places[i + 1] = {2 * place, leaf},
               places[i + node.link] = {2 * place + 1, leaf | 1u << (bit_width(place) - 1)};
  }
}

// The splits are put in order of depth, so that the next ones need not wait for each result.
void CompiledTrees::add_other_tree(const FlatTree& tree, const u32* tests) {
  std::vector<u16> leaves_before(tree.nodes.size());
  size_t leaves = 0;
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    leaves_before[i] = static_cast<u16>(leaves);
    if (tree.nodes[i].is_leaf())
      nodes_.push_back(i), values_.push_back(tree.nodes[i].value), ++leaves;
  }
  struct Waiting {
    u32 node;
    u16 last_leaf;
  };
  std::vector<Waiting> queue(leaves + 1);
  queue[0] = {0, static_cast<u16>(leaves - 1)};
  for (size_t next = 0, end = 1; next + 1 < leaves; ++next) {
    const auto [node, last] = queue[next];
    const u32 right = node + tree.nodes[node].link;
    const u16 first = leaves_before[node], middle = leaves_before[right];
    splits_.push_back({tests[node - first], first, middle, last});
    queue[end] = {node + 1, static_cast<u16>(middle - 1)}, end += middle - 1 > first;
    queue[end] = {right, last}, end += last > middle;
  }
}

void CompiledTrees::descend(size_t tree, const RowSet* sets, const Kernels& kernels,
                            Buffer<RowSet>& scratch, u32* leaves) const {
  const Tree& own = trees_[tree];
  if (own.splits >= 256) {
    return kernels.descend_large({splits_.data() + own.first_split, own.splits}, sets,
                                 scratch.reserve(own.splits + 9), leaves);
  }
  alignas(64) u8 bytes[kSetRows];
  descend(tree, sets, kernels, bytes);
  std::copy_n(bytes, kSetRows, leaves);
}

std::vector<u32> CompiledTrees::tests_of(size_t tree) const {
  const Tree& own = trees_[tree];
  std::vector<u32> tests;
  for (size_t k = own.first_split; k < own.first_split + own.splits; ++k)
    tests.push_back(own.is_full ? levels_[k] : splits_[k].test);
  return tests;
}

bool CompiledTrees::pays_for(size_t rows) const {
  const size_t trees = trees_.size();
  const size_t for_block = 10 * trees + levels_.size() / kFullTreeGain + splits_.size() +
                           large_splits_ + 4 * tests_.size();
  // A block of many features is larger than the cache.
  const size_t features = tests_.groups().size(),
               for_row = trees / 4 + features * (features > 128 ? 16 : 4);
  return static_cast<double>(divide_up(rows, kSetRows) * for_block + rows * for_row) <
         static_cast<double>(rows) * path_cost_;
}

RowSet* CompiledTrees::apply_tests(const GridReader& reader, size_t first, size_t count,
                                   const Kernels& kernels, Buffer<RowSet>& sets) const {
  sets.reserve(tests_.size())[SplitTests::kNoTest] = {};
  for (const SplitTests::Group& group : tests_.groups())
    tests_.apply(group, reader, first, count, kernels, sets.data());
  return sets.data();
}

}  // namespace vectorforge
