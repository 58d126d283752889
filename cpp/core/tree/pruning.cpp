#include "pruning.hpp"

namespace vectorforge {

// A block is a set of splits that are pruned together, and its strength is their mean gain. From
// the leaves up, each subtree keeps a heap of its blocks. A split absorbs the blocks below it that
// are at least as strong as its own, since they cannot be pruned before it is.
Pruner::Pruner(const FlatTree& tree, bool has_classes, Numbers losses)
    : statistics(tree, has_classes),
      tree_(tree),
      has_classes_(has_classes),
      losses_(std::move(losses)),
      alphas_(tree.nodes.size()) {
  std::vector<std::vector<Block>> heaps;
  for (size_t i = tree.nodes.size(); i-- > 0;) {
    if (tree.nodes[i].is_leaf()) {
      heaps.emplace_back();
      continue;
    }
    std::vector<Block> smaller = std::move(heaps.back());
    heaps.pop_back();
    std::vector<Block>& heap = heaps.back();
    if (smaller.size() > heap.size()) smaller.swap(heap);
    const auto push = [&](Block block) {
      heap.push_back(block);
      std::push_heap(heap.begin(), heap.end());
    };
    for (const Block& block : smaller) push(block);
    Block own{statistics.gain[i], 1};
    if (!losses_.empty()) {
      // A split that changes no prediction gains exactly nothing, however its losses are rounded.
      const double gain = losses_[i] - losses_[i + 1] - losses_[i + tree.nodes[i].link];
      own.gain = gain > 1e-14 * losses_[i] ? gain : 0;
    }
    while (!heap.empty() && heap.front().strength() >= own.strength()) {
      own.gain += heap.front().gain, own.splits += heap.front().splits;
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
    alphas_[i] = own.strength() / statistics.weight[0];
    push(own);
  }
  blocks_ = std::move(heaps.back());
  std::sort(blocks_.begin(), blocks_.end());
}

std::vector<PruningStep> Pruner::path() const {
  const double weight = statistics.weight[0];
  double loss = 0;
  for (size_t i = 0; i < tree_.nodes.size(); ++i) {
    if (tree_.nodes[i].is_leaf()) loss += losses_.empty() ? statistics.loss[i] : losses_[i];
  }
  std::vector<PruningStep> steps{{0, loss / weight, tree_.leaf_count()}};
  for (const Block& block : blocks_) {
    loss += block.gain;
    steps.push_back({block.strength() / weight, loss / weight, steps.back().leaves - block.splits});
  }
  return steps;
}

FlatTree Pruner::prune(double alpha, const Schema& schema, const Criterion& criterion) const {
  const auto& nodes = tree_.nodes;
  const auto ends_here = [&](size_t i) {
    return nodes[i].is_leaf() || (alpha > 0 && alphas_[i] <= alpha);
  };
  std::vector<u32> kept;
  std::vector<u8> is_leaf(nodes.size());
  for (std::vector<u32> pending{0}; !pending.empty();) {
    const u32 i = kept.emplace_back(pending.back());
    pending.pop_back();
    is_leaf[i] = ends_here(i);
    if (!is_leaf[i]) pending.insert(pending.end(), {i + nodes[i].link, i + 1});
  }
  std::vector<std::vector<LeafEntry>> entries;  // of the leaves, from last to first
  if (has_classes_) {
    for_each_distribution(tree_, [&](size_t i, Span<const LeafEntry> all) {
      if (is_leaf[i]) entries.emplace_back(all.begin(), all.size > 1 ? all.end() : all.begin());
    });
  } else if (!tree_.entries.empty()) {
    for_each_mean_vector(tree_, [&](size_t i, Span<const LeafEntry> all) {
      if (is_leaf[i]) entries.emplace_back(all.begin(), all.end());
    });
  }

  TreeWriter writer(schema, criterion, tree_.weight_exponent, kept.size());
  for (const u32 i : kept) {
    Node node;
    node.value = statistics.value[i];
    if (!is_leaf[i]) {
      Subset subset;
      node.rule = tree_.rule(nodes[i], subset), node.loss = statistics.gain[i];
      node.surrogates = tree_.surrogates_of(nodes[i]);
      writer.add_split(node);
      continue;
    }
    node.loss = statistics.loss[i], node.weight = statistics.weight[i];
    node.rows = static_cast<u32>(statistics.rows[i]);
    if (!entries.empty()) {
      node.entries = entries.back().data(),
      node.entry_count = static_cast<u32>(entries.back().size());
    }
    writer.add_leaf(node);
    if (!entries.empty()) entries.pop_back();
  }
  return writer.finish();
}

}  // namespace vectorforge
