#include "leaf_costs.hpp"

namespace vectorforge {

double least_cost(Span<const LeafEntry> class_weights, const ClassCosts& costs, size_t classes) {
  const auto cost_of = [&](size_t predicted) {
    double sum = 0;
    for (const auto& [actual, weight] : class_weights) sum += weight * costs(actual, predicted);
    return sum;
  };
  double least = cost_of(majority(class_weights));
  for (size_t k = 0; costs.is_given() && k < classes; ++k) least = std::min(least, cost_of(k));
  return least;
}

Numbers node_costs(const FlatTree& tree, const ClassCosts& costs, size_t classes) {
  Numbers losses(tree.nodes.size());
  for_each_distribution(tree, [&](size_t i, Span<const LeafEntry> entries) {
    losses[i] = least_cost(entries, costs, classes);
  });
  return losses;
}

void apply_costs(const FlatTree& tree, const ClassCosts& costs, size_t classes,
                 NodeStatistics& statistics) {
  if (!costs.is_given()) return;
  for_each_distribution(tree, [&](size_t i, Span<const LeafEntry> entries) {
    Numbers shares(classes);
    for (const auto& [label, weight] : entries) shares[label] = weight / statistics.weight[i];
    const u32 cheapest = costs.cheapest(shares.data(), classes);
    statistics.value[i] = cheapest, statistics.share[i] = shares[cheapest];
  });
}

}  // namespace vectorforge
