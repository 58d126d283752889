#include "node_tables.hpp"

#include "../tree/statistics.hpp"

namespace vectorforge {

namespace {

// The positions from `begin` up to, and without, `end`.
struct Positions {
  size_t begin = 0, end = 0;
};

// Lists the categories that each node sends left, as runs in one array of labels. The levels of an
// ordered column are in the array once, and all of its splits point into them.
class LeftCategories {
 public:
  LeftCategories(const Schema& schema, Texts& labels)
      : schema_(schema), labels_(labels), offsets_(schema.features.size()) {
    for (const Feature& feature : schema.features) reaching_.push_back({0, feature.levels.size()});
  }

  // It must be called for every node of a tree, in preorder.
  Positions of(const FlatTree& tree, size_t index, size_t depth) {
    descend(tree, index, depth);
    const FlatNode& node = tree.nodes[index];
    if (!node.is_by_level()) return {};
    const Texts& levels = schema_.features[node.feature()].levels;
    const size_t start = labels_.size();
    if (node.has(FlatNode::by_subset)) {
      for (const u32 code : tree.subset(node).left) labels_.push_back(levels[code]);
      return {start, labels_.size()};
    }
    std::optional<size_t>& offset = offsets_[node.feature()];
    if (!offset) offset = start, labels_.insert(labels_.end(), levels.begin(), levels.end());
    const Positions reaching = reaching_[node.feature()];
    return {*offset + reaching.begin, *offset + first_on_right(node, reaching)};
  }

 private:
  struct Ancestor {
    size_t index;
    u32 feature;
    Positions reaching;  // the levels of its column that reach it
  };

  static size_t first_on_right(const FlatNode& node, Positions reaching) {
    return static_cast<size_t>(std::clamp(std::floor(node.value) + 1,
                                          static_cast<double>(reaching.begin),
                                          static_cast<double>(reaching.end)));
  }

  // Moves `reaching_` from the previous node to this one.
  void descend(const FlatTree& tree, size_t index, size_t depth) {
    for (; path_.size() > depth; path_.pop_back())
      reaching_[path_.back().feature] = path_.back().reaching;
    if (depth > 0 && tree.nodes[path_.back().index].has(FlatNode::by_order)) {
      const Ancestor& parent = path_.back();
      const size_t cut = first_on_right(tree.nodes[parent.index], parent.reaching);
      reaching_[parent.feature] = index == parent.index + 1 ? Positions{parent.reaching.begin, cut}
                                                            : Positions{cut, parent.reaching.end};
    }
    const FlatNode& node = tree.nodes[index];
    if (!node.is_leaf()) path_.push_back({index, node.feature(), reaching_[node.feature()]});
  }

  const Schema& schema_;
  Texts& labels_;
  std::vector<std::optional<size_t>> offsets_;  // where each ordered column's levels are in labels_
  std::vector<Positions> reaching_;  // for each ordered column, the levels that reach the node
  std::vector<Ancestor> path_;
};

}  // namespace

Record split_table(const Model& model) {
  Record table;
  Numbers unused;
  Numbers& trees = model.ensemble.method == Method::tree ? unused : table.numbers("tree");
  Numbers &nodes = table.numbers("node"), &depths = table.numbers("depth");
  Numbers &features = table.numbers("feature"), &thresholds = table.numbers("threshold");
  LeftCategories categories(model.schema, table.texts("categories"));
  Numbers& starts = table.numbers("category_start");
  Numbers &counts = table.numbers("category_count"), &missing = table.numbers("missing");
  Numbers &lefts = table.numbers("left"), &rights = table.numbers("right");
  Numbers &rows = table.numbers("n"), &values = table.numbers("value");
  for (size_t t = 0; t < model.ensemble.trees.size(); ++t) {
    const FlatTree& tree = model.ensemble.trees[t];
    const NodeStatistics statistics(tree, model.ensemble.trees_have_classes());
    const Numbers predictions = model.ensemble.has_joint_trees()
                                    ? joint_predictions(tree, model.ensemble.outcome)
                                    : statistics.value;
    values.insert(values.end(), predictions.begin(), predictions.end());
    for (u32 i = 0; i < tree.nodes.size(); ++i) {
      const FlatNode& node = tree.nodes[i];
      const auto of_split = [&](double value) { return node.is_leaf() ? kMissing : value; };
      const bool by_level = node.is_by_level();
      trees.push_back(static_cast<double>(t)), nodes.push_back(i);
      depths.push_back(statistics.depth[i]), features.push_back(of_split(node.feature()));
      thresholds.push_back(by_level ? kMissing : of_split(node.value));
      const Positions left = categories.of(tree, i, statistics.depth[i]);
      starts.push_back(static_cast<double>(left.begin));
      counts.push_back(static_cast<double>(left.end - left.begin));
      missing.push_back(of_split(node.has(FlatNode::missing_right)));
      lefts.push_back(of_split(i + 1)), rights.push_back(of_split(i + node.link));
      rows.push_back(statistics.rows[i]);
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
  if (model.ensemble.has_joint_trees()) {
    const size_t width = model.ensemble.leaf_width();
    values.assign(tree.nodes.size() * width, 0);
    for_each_mean_vector(tree, [&](size_t i, Span<const LeafEntry> entries) {
      for (const LeafEntry& entry : entries) values[i * width + entry.output] = entry.value;
    });
  }
  if (!classes) return arrays;
  values.assign(tree.nodes.size() * classes, 0);
  for_each_distribution(tree, [&](size_t i, Span<const LeafEntry> entries) {
    for (const LeafEntry& entry : entries)
      values[i * classes + entry.output] = entry.value / statistics.weight[i];
  });
  return arrays;
}

}  // namespace vectorforge
