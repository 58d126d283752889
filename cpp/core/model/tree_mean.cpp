// The predictions of a TreeMean and of a SingleTree.
#include "leaf_block.hpp"

namespace vectorforge {

namespace {

void average_values(LeafBlock& block, Matrix out) {
  Mean* means = block.means.reserve(block.count);
  block.for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
    means[i].add(leaf.value, t == 0);
  });
  for (size_t i = 0; i < block.count; ++i)
    out(i, 0) = means[i].result(static_cast<double>(block.trees));
}

const double* average_shares(LeafBlock& block) {
  const size_t width = block.ensemble.leaf_width();
  double* sums = block.sums.reserve(block.count * width);
  std::fill_n(sums, block.count * width, 0.0);
  block.for_each_leaf([&](size_t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
    add_outputs(tree, leaf, sums + i * width);
  });
  for (double& sum : Span<double>{sums, block.count * width})
    sum /= static_cast<double>(block.trees);
  return sums;
}

void average_joint_shares(LeafBlock& block, Matrix out) {
  const size_t width = block.ensemble.leaf_width();
  const double* shares = average_shares(block);
  Numbers classes(block.ensemble.outcome.targets.size());
  for (size_t i = 0; i < block.count; ++i, shares += width) {
    if (block.output == Output::value) {
      block.ensemble.outcome.decide(shares, classes.data());
      for (size_t k = 0; k < classes.size(); ++k) out(i, k) = classes[k];
    } else {
      for (size_t k = 0; k < width; ++k) out(i, k) = shares[k];
    }
  }
}

void average_joint_means(LeafBlock& block, Matrix out) {
  const size_t width = block.ensemble.leaf_width();
  Mean* means = block.means.reserve(block.count * width);
  block.for_each_leaf([&](size_t t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
    for (const LeafEntry& entry : tree.entries_of(leaf))
      means[i * width + entry.output].add(entry.value, t == 0);
  });
  for (size_t i = 0; i < block.count; ++i) {
    for (size_t k = 0; k < width; ++k)
      out(i, k) = means[i * width + k].result(static_cast<double>(block.trees));
  }
}

}  // namespace

void TreeMean::combine(LeafBlock& block, Matrix out) const {
  const Ensemble& ensemble = block.ensemble;
  if (ensemble.outcome.has_several_classifications()) return average_joint_shares(block, out);
  if (!ensemble.outcome.targets.empty()) return average_joint_means(block, out);
  if (!ensemble.classes) return average_values(block, out);
  const double* shares = average_shares(block);
  for (size_t i = 0; i < block.count; ++i)
    block.write_classes(shares + i * ensemble.classes, 1, out.from_row(i));
}

void SingleTree::combine(LeafBlock& block, Matrix out) const {
  const bool wants_shares = block.ensemble.classes && block.output != Output::value;
  if (wants_shares || !block.ensemble.outcome.targets.empty()) return TreeMean::combine(block, out);
  block.for_each_leaf(
      [&](size_t, size_t i, const FlatTree&, const FlatNode& leaf) { out(i, 0) = leaf.value; });
}

}  // namespace vectorforge
