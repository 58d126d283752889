// The predictions of a WeightedVote.
#include "leaf_block.hpp"

#include <numeric>

namespace vectorforge {

namespace {

double total_weight(const WeightedVote& vote, size_t trees) {
  return std::accumulate(vote.weights.data(), vote.weights.data() + trees, 0.0);
}

// SAMME's probabilities are a softmax of each class's share of the trees' weights.
void count_votes(const WeightedVote& vote, LeafBlock& block, Matrix out) {
  const size_t classes = block.ensemble.classes;
  double* votes = block.sums.reserve(block.count * classes);
  std::fill_n(votes, block.count * classes, 0.0);
  block.for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
    votes[static_cast<size_t>(leaf.value) * block.count + i] += vote.weights[t];
  });
  if (block.output != Output::value) {
    const double scale = vote.vote_scale(classes, block.trees);
    for (double& each : Span<double>{votes, block.count * classes}) each *= scale;
    apply_link(Link::softmax, votes, block.count, classes, block.count, choose_kernels());
  }
  for (size_t i = 0; i < block.count; ++i)
    block.write_classes(votes + i, block.count, out.from_row(i));
}

void take_medians(const WeightedVote& vote, LeafBlock& block, Matrix out) {
  double* values = block.sums.reserve(block.count * block.trees);
  block.for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
    values[i * block.trees + t] = leaf.value;
  });
  const double half = total_weight(vote, block.trees) / 2;
  std::vector<std::pair<double, double>> weighted(block.trees);
  for (size_t i = 0; i < block.count; ++i) {
    for (size_t t = 0; t < block.trees; ++t)
      weighted[t] = {values[i * block.trees + t], vote.weights[t]};
    std::sort(weighted.begin(), weighted.end());
    size_t middle = 0;
    for (double weight = weighted[0].second; weight < half && middle + 1 < block.trees;)
      weight += weighted[++middle].second;
    out(i, 0) = weighted[middle].first;
  }
}

}  // namespace

void WeightedVote::combine(LeafBlock& block, Matrix out) const {
  block.ensemble.classes ? count_votes(*this, block, out) : take_medians(*this, block, out);
}

double WeightedVote::vote_scale(size_t classes, size_t trees) const {
  const double other_classes = static_cast<double>(std::max<size_t>(2, classes) - 1);
  return (other_classes + 1) / (other_classes * other_classes * total_weight(*this, trees));
}

}  // namespace vectorforge
