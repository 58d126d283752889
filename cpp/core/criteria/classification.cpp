#include "classification.hpp"

namespace vectorforge {

void ClassificationCriterion::fit_leaf(const BuildContext& context, const IndexView& view,
                                       LeafScratch& scratch, Arena& arena, Node& leaf) const {
  const Sample& sample = context.sample;
  const NodeWeights weights(sample.weights, view.row_list());
  std::vector<i64>& class_weights = scratch.class_weights;
  std::vector<u32>& present = scratch.classes;
  class_weights.resize(sample.classes);
  present.clear();
  i64 total = 0;
  for (const u32 row : view.rows) {
    const u32 label = sample.class_of[row];
    if (class_weights[label] == 0) present.push_back(label);
    class_weights[label] += weights[row];
    total += weights[row];
  }
  leaf.weight = static_cast<double>(total) * weights.unit();
  leaf.value = present.front();

  // A monotonic constraint bounds the share of the second of two classes, in a pure leaf too.
  const bool bounded = view.bounds.low > 0 || view.bounds.high < 1;
  if (bounded) present = {0, 1};
  if (present.size() > 1) {
    std::sort(present.begin(), present.end());
    LeafEntry* entries = arena.make<LeafEntry>(present.size());
    for (const u32 label : present) {
      const i64 weight = class_weights[label];
      entries[leaf.entry_count++] = {label, static_cast<double>(weight) * weights.unit()};
      if (weight > 0) leaf.loss += impurity(weight, total) * weights.unit();
    }
    const double share = entries[1].value / leaf.weight;
    if (bounded && (share < view.bounds.low || share > view.bounds.high)) {
      entries[1].value = std::clamp(share, view.bounds.low, view.bounds.high) * leaf.weight;
      entries[0].value = leaf.weight - entries[1].value;
    }
    leaf.entries = entries;
    leaf.value = majority({entries, leaf.entry_count});
  }
  for (const u32 label : present) class_weights[label] = 0;
}

}  // namespace vectorforge
