#include "node_tables.hpp"

#include "rule_text.hpp"

namespace vectorforge {

Record split_table(const Model& model) {
  Record table;
  Numbers unused;
  Numbers& trees = model.ensemble.method == Method::tree ? unused : table.numbers("tree");
  Numbers &nodes = table.numbers("node"), &depths = table.numbers("depth");
  Numbers &features = table.numbers("feature"), &thresholds = table.numbers("threshold");
  Texts& categories = table.texts("categories");
  Numbers &counts = table.numbers("category_count"), &missing = table.numbers("missing");
  Numbers &lefts = table.numbers("left"), &rights = table.numbers("right");
  Numbers &rows = table.numbers("n"), &values = table.numbers("value");
  for (size_t t = 0; t < model.ensemble.trees.size(); ++t) {
    const FlatTree& tree = model.ensemble.trees[t];
    const NodeStatistics statistics(tree, model.ensemble.trees_have_classes());
    for (u32 i = 0; i < tree.nodes.size(); ++i) {
      const FlatNode& node = tree.nodes[i];
      const auto of_split = [&](double value) { return node.is_leaf() ? kMissing : value; };
      const bool by_level = node.has(FlatNode::by_subset | FlatNode::by_order);
      trees.push_back(static_cast<double>(t)), nodes.push_back(i);
      depths.push_back(statistics.depth[i]), features.push_back(of_split(node.feature()));
      thresholds.push_back(by_level ? kMissing : of_split(node.value));
      const std::vector<u32> codes =
          by_level ? side_codes(model, tree, node, false) : std::vector<u32>{};
      for (const u32 code : codes) {
        categories.push_back(model.schema.features[node.feature()].levels[code]);
      }
      counts.push_back(static_cast<double>(codes.size()));
      missing.push_back(of_split(node.has(FlatNode::missing_right)));
      lefts.push_back(of_split(i + 1)), rights.push_back(of_split(i + node.link));
      rows.push_back(statistics.rows[i]), values.push_back(statistics.value[i]);
    }
  }
  return table;
}

Record node_arrays(const Model& model, const FlatTree& tree) {
  const size_t classes = model.ensemble.trees_have_classes() ? model.ensemble.classes : 0;
  const NodeStatistics statistics(tree, false);
  Record arrays;
  Numbers &lefts = arrays.numbers("children_left"), &rights = arrays.numbers("children_right");
  Numbers &features = arrays.numbers("feature"), &thresholds = arrays.numbers("threshold");
  Numbers &missing = arrays.numbers("missing_go_to_left"), &impurities = arrays.numbers("impurity");
  Numbers& weights = arrays.numbers("weighted_n_node_samples");
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    const FlatNode& node = tree.nodes[i];
    const bool leaf = node.is_leaf();
    lefts.push_back(leaf ? -1.0 : i + 1), rights.push_back(leaf ? -1.0 : i + node.link);
    features.push_back(leaf ? -2.0 : node.feature());
    thresholds.push_back(leaf ? -2 : node.has(FlatNode::by_subset) ? kMissing : node.value);
    missing.push_back(!leaf && !node.has(FlatNode::missing_right));
    impurities.push_back(std::ldexp(statistics.loss[i] / statistics.weight[i],
                                    model.ensemble.criterion->loss_exponent()));
    weights.push_back(std::ldexp(statistics.weight[i], tree.weight_exponent));
  }
  arrays.numbers("n_node_samples") = statistics.rows;
  arrays.numbers("depth").assign(statistics.depth.begin(), statistics.depth.end());
  Numbers& values = arrays.numbers("value") = statistics.value;
  if (!classes) return arrays;
  values.assign(tree.nodes.size() * classes, 0);
  for_each_distribution(tree, [&](size_t i, Span<const LeafEntry> entries) {
    for (const LeafEntry& entry : entries)
      values[i * classes + entry.output] = entry.value / statistics.weight[i];
  });
  return arrays;
}

}  // namespace vectorforge
