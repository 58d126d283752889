#include "leaf_means.hpp"

#include "../tree/traversal.hpp"
#include "../tree/weighted.hpp"

namespace vectorforge {

void store_leaf_means(const FlatTree& tree, const Weights& weights, FitContext& fit,
                      Worker& worker) {
  const bool is_survival = fit.outcome.is_survival();
  if (!is_survival && !(fit.outcome.has_offset && fit.parameters.has("monotonic_cst"))) return;
  std::vector<u32> leaves(fit.table.rows);
  find_leaves(tree, fit.table, leaves.data(), worker);
  std::vector<std::vector<u32>> members(tree.nodes.size());
  for (const u32 row : weighted_rows(weights, leaves.size())) members[leaves[row]].push_back(row);
  const double* values = (is_survival ? fit.given : fit.labels).target().values();
  Numbers& means = fit.results.numbers("leaves.mean");
  for (size_t i = 0; i < members.size(); ++i) {
    if (!tree.nodes[i].is_leaf()) continue;
    const Span<const u32> rows{members[i].data(), members[i].size()};
    means.push_back(rows.size == 0
                        ? 0
                        : weighted_mean(values, rows, {weights, rows}, value_range(values, rows)));
  }
}

Record kept_leaf_means(const Model& model) {
  Record results;
  results.add_section("leaves.", model.results.section("leaves."));
  return results;
}

}  // namespace vectorforge
