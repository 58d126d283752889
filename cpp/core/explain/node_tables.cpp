#include "node_tables.hpp"

#include "../support/text.hpp"
#include "../tree/statistics.hpp"
#include "output_names.hpp"
#include "rule_text.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostCounts = 250'000'000;

// The positions from `begin` up to, and without, `end`.
struct Positions {
  size_t begin = 0, end = 0;
};

// A run of labels. Those before `middle` go left, and the others right.
struct Sides {
  size_t begin = 0, middle = 0, end = 0;
};

// Lists the categories that reach each node, as runs in one array of labels. The levels of an
// ordered column are in the array once, and all of its splits point into them.
class NodeCategories {
 public:
  NodeCategories(const Model& model, Texts& labels)
      : model_(model), labels_(labels), offsets_(model.feature_count()) {
    for (size_t j = 0; j < offsets_.size(); ++j)
      reaching_.push_back({0, model.feature(j).levels.size()});
  }

  // It must be called for every node of a tree, in preorder.
  Sides of(const FlatTree& tree, size_t index, size_t depth) {
    descend(tree, index, depth);
    const FlatNode& node = tree.nodes[index];
    if (!node.is_by_level()) return {};
    const Texts& levels = model_.feature(node.feature()).levels;
    const size_t start = labels_.size();
    if (node.has(FlatNode::by_subset)) {
      for (const u32 code : tree.subset(node).left) labels_.push_back(levels[code]);
      const size_t middle = labels_.size();
      for (const u32 code : tree.subset(node).right) labels_.push_back(levels[code]);
      return {start, middle, labels_.size()};
    }
    std::optional<size_t>& offset = offsets_[node.feature()];
    if (!offset) offset = start, labels_.insert(labels_.end(), levels.begin(), levels.end());
    const Positions reaching = reaching_[node.feature()];
    return {*offset + reaching.begin, *offset + first_on_right(node, reaching),
            *offset + reaching.end};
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

  const Model& model_;
  Texts& labels_;
  std::vector<std::optional<size_t>> offsets_;  // where each ordered column's levels are in labels_
  std::vector<Positions> reaching_;  // for each ordered column, the levels that reach the node
  std::vector<Ancestor> path_;
};

// The weight of each class in each node, one class after another.
void add_counts(const Model& model, size_t nodes, Record& table) {
  const std::vector<NamedOutput> classes = named_outputs(model);
  if (nodes > kMostCounts / classes.size()) {
    throw InputError("the counts of " + std::to_string(classes.size()) + " classes in " +
                     std::to_string(nodes) + " nodes are more than the limit of " +
                     std::to_string(kMostCounts) + "; call splits with counts off");
  }
  std::vector<size_t> places(classes.size());
  for (size_t k = 0; k < classes.size(); ++k)
    places[classes[k].position] = k,
    table.texts("count_name").push_back("count_" + classes[k].name);
  Numbers& counts = table.numbers("counts") = Numbers(nodes * classes.size());
  size_t first = 0;
  for (const FlatTree& tree : model.ensemble.trees) {
    // A leaf of several targets holds shares, and one of a single target holds weights.
    const Numbers weights = model.ensemble.has_joint_trees() ? node_weights(tree) : Numbers{};
    const auto visit = [&](size_t i, Span<const LeafEntry> entries) {
      for (const auto& [output, value] : entries) {
        counts[places[output] * nodes + first + i] =
            std::ldexp(weights.empty() ? value : value * weights[i], tree.weight_exponent);
      }
    };
    weights.empty() ? for_each_distribution(tree, visit) : for_each_mean_vector(tree, visit);
    first += tree.nodes.size();
  }
}

// Each tree's part in the combination, repeated for each of the tree's nodes.
void add_combination(const Ensemble& ensemble, Record& table) {
  const size_t scores = ensemble.trees_per_round();
  const Record columns = ensemble.combination->tree_columns();
  for (size_t t = 0; t < ensemble.trees.size(); ++t) {
    const auto repeat = [&](const std::string& name, double value) {
      Numbers& column = table.numbers(name);
      column.insert(column.end(), ensemble.trees[t].nodes.size(), value);
    };
    if (scores > 1) repeat("output", static_cast<double>(t % scores));
    for (const auto& [name, array] : columns.entries) {
      const Numbers& values = std::get<Numbers>(array);
      repeat(name, values[t % values.size()]);
    }
  }
}

}  // namespace

Record split_table(const Model& model, bool with_counts) {
  Record table;
  Numbers unused;
  Numbers& trees = model.ensemble.combination->is_single_tree() ? unused : table.numbers("tree");
  Numbers &nodes = table.numbers("node"), &depths = table.numbers("depth");
  Numbers &features = table.numbers("feature"), &thresholds = table.numbers("threshold");
  NodeCategories categories(model, table.texts("categories"));
  Numbers& starts = table.numbers("category_start");
  Numbers &middles = table.numbers("category_middle"), &ends = table.numbers("category_end");
  Numbers& missing = table.numbers("missing");
  Numbers &lefts = table.numbers("left"), &rights = table.numbers("right");
  Numbers &rows = table.numbers("n"), &values = table.numbers("value");
  Numbers& unseen = table.numbers("unseen");
  for (size_t t = 0; t < model.ensemble.trees.size(); ++t) {
    const FlatTree& tree = model.ensemble.trees[t];
    const NodeStatistics statistics = shown_statistics(model, tree);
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
      const Sides sides = categories.of(tree, i, statistics.depth[i]);
      starts.push_back(static_cast<double>(sides.begin));
      middles.push_back(static_cast<double>(sides.middle));
      ends.push_back(static_cast<double>(sides.end));
      unseen.push_back(by_level ? node.has(FlatNode::right_is_heavier) : kMissing);
      missing.push_back(of_split(node.has(FlatNode::missing_right)));
      lefts.push_back(of_split(i + 1)), rights.push_back(of_split(i + node.link));
      rows.push_back(statistics.rows[i]);
    }
  }
  add_combination(model.ensemble, table);
  if (with_counts && model.ensemble.classifies() && model.ensemble.has_vector_leaves())
    add_counts(model, nodes.size(), table);
  return table;
}

Record surrogate_table(const Model& model) {
  Record table;
  Numbers &nodes = table.numbers("node"), &features = table.numbers("feature");
  Numbers &thresholds = table.numbers("threshold"), &below = table.numbers("below");
  Texts& labels = table.texts("categories");
  Numbers& starts = table.numbers("category_start");
  Numbers &middles = table.numbers("category_middle"), &ends = table.numbers("category_end");
  Numbers &agreements = table.numbers("agreement"), &adjusted = table.numbers("adjusted");
  const FlatTree& tree = model.ensemble.trees[0];
  for (u32 i = 0; i < tree.surrogates.size(); ++i) {
    for (const Surrogate& surrogate : tree.surrogates[i]) {
      nodes.push_back(i), features.push_back(surrogate.feature);
      thresholds.push_back(surrogate.is_by_level ? kMissing : surrogate.threshold);
      below.push_back(surrogate.is_by_level ? kMissing : surrogate.is_reversed);
      agreements.push_back(surrogate.agreement), adjusted.push_back(surrogate.adjusted);
      const Texts& levels = model.feature(surrogate.feature).levels;
      starts.push_back(static_cast<double>(labels.size()));
      for (const bool right : {false, true}) {
        for (u32 code = 0; code < levels.size(); ++code) {
          if (surrogate.goes_right(code) == right) labels.push_back(levels[code]);
        }
        (right ? ends : middles).push_back(static_cast<double>(labels.size()));
      }
    }
  }
  return table;
}

Record node_arrays(const Model& model, const FlatTree& tree) {
  const size_t classes = model.ensemble.trees_have_classes() ? model.ensemble.classes : 0;
  const NodeStatistics statistics(tree, false);
  const int loss_exponent =
      model.ensemble.criterion ? model.ensemble.criterion->loss_exponent() : 0;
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
    impurities.push_back(std::ldexp(statistics.loss[i] / statistics.weight[i], loss_exponent));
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
