#include "inspection.hpp"

#include "../explain/rule_text.hpp"
#include "../io/container.hpp"
#include "../learners/forest/bagging.hpp"
#include "../learners/single_tree.hpp"
#include "../support/text.hpp"

#include <numeric>

namespace vectorforge {

namespace {

Record describe(const Model& model) {
  Record record;
  record.texts("type") = {model.type()};
  Texts& columns = record.texts("columns");
  for (const Feature& feature : model.schema.features) columns.push_back(feature.name);
  record.numbers("named") = {static_cast<double>(model.schema.named)};
  record.texts("class_kind") = {label_kind_names()[static_cast<size_t>(model.classes.kind)]};
  if (model.classes.kind == LabelKind::text) {
    record.texts("classes") = model.classes.texts;
  } else {
    record.numbers("classes") = model.classes.numbers;
  }
  record.numbers("rounds") = {static_cast<double>(model.ensemble.rounds())};
  record.numbers("trees_have_classes") = {static_cast<double>(model.ensemble.trees_have_classes())};
  record.numbers("tree_weights") = model.ensemble.tree_weights;
  return record;
}

Record splits(const Model& model) {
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
    impurities.push_back(
        std::ldexp(statistics.loss[i] / statistics.weight[i], model.ensemble.loss.exponent()));
    weights.push_back(std::ldexp(statistics.weight[i], tree.weight_exponent));
  }
  arrays.numbers("n_node_samples") = statistics.rows;
  arrays.numbers("depth").assign(statistics.depth.begin(), statistics.depth.end());
  Numbers& values = arrays.numbers("value") = statistics.value;
  if (!classes) return arrays;
  values.assign(tree.nodes.size() * classes, 0);
  for_each_distribution(tree, [&](size_t i, Span<const Vote> votes) {
    for (const Vote& vote : votes)
      values[i * classes + vote.label] = vote.weight / statistics.weight[i];
  });
  return arrays;
}

Numbers impurity_importance(const Model& model) {
  const Ensemble& ensemble = model.ensemble;
  const auto total = [](const Numbers& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  Numbers importance(model.schema.features.size());
  for (size_t t = 0; t < ensemble.trees.size(); ++t) {
    // Boosted trees count by their gains. Others count by their say in the prediction.
    const double gain = total(ensemble.trees[t].gains);
    const double say = ensemble.tree_weights.empty() ? 1 : ensemble.tree_weights[t];
    if (!(gain > 0x1p-900)) continue;
    add_gains(ensemble.trees[t], ensemble.method == Method::boosting ? 1 : say / gain, importance);
  }
  const double sum = total(importance);
  for (double& value : importance) value = sum > 0 ? value / sum : 0;
  return importance;
}

Numbers permutation_importance(const Model& model) {
  const auto* stored = std::get_if<Numbers>(model.results.find("oob.importance"));
  if (!stored || stored->size() != model.schema.features.size()) {
    throw InputError("permutation importance needs a RandomForest fitted with oob_importance on");
  }
  return *stored;
}

const FlatTree& chosen_tree(const Model& model, Parameters& arguments) {
  const size_t count = model.ensemble.trees.size();
  const size_t index = arguments.has("tree") ? arguments.count("tree", 0) : 0;
  if (index >= count) arguments.reject("tree", "from 0 to " + std::to_string(count - 1));
  return model.ensemble.trees[index];
}

// All that `splits` shows of a node, with numbers in full.
std::string spell_out(const Model& model, const FlatTree& tree, const NodeStatistics& statistics,
                      size_t i) {
  const FlatNode& node = tree.nodes[i];
  if (node.is_leaf()) {
    const std::string value = model.ensemble.trees_have_classes()
                                  ? quoted(model.classes.label(static_cast<size_t>(node.value)))
                                  : format_number(node.value);
    return "a leaf of " + counted(static_cast<size_t>(statistics.rows[i]), "row", "rows") +
           " that predicts " + value;
  }
  const std::string test = node.has(FlatNode::by_subset | FlatNode::by_order)
                               ? condition(model, tree, node, false, false)
                               : quoted_if_needed(model.schema.features[node.feature()].name) +
                                     " <= " + format_number(node.value);
  return test + ", with missing values going " +
         (node.has(FlatNode::missing_right) ? "right" : "left");
}

}  // namespace

Record inspect(const Model& model, const std::string& question, const Record& given) {
  Parameters arguments(given);
  if (question == "describe") return describe(model);
  if (question == "parameters") return model.parameters;
  if (question == "results") return model.results;
  if (question == "splits") return splits(model);
  if (question == "nodes") return node_arrays(model, chosen_tree(model, arguments));
  if (question == "pruning_path" && model.ensemble.method == Method::tree) {
    return pruning_path(model.ensemble);
  }
  if (question == "diagram") {
    return diagram(model, chosen_tree(model, arguments), arguments.limit("max_depth", 0));
  }
  Record answer;
  if (question == "summary") {
    answer.texts("text") = {summary(model)};
  } else if (question == "rules") {
    const FlatTree& tree = chosen_tree(model, arguments);
    answer.texts("text") = {rules(model, tree, arguments.limit("max_depth", 0))};
  } else if (question == "draws") {
    const auto* weights = std::get_if<Numbers>(given.find("weights"));
    const size_t rows = weights ? weights->size() : arguments.count("rows", 1);
    const Bagging bagging(arguments, Weights::from(weights ? *weights : Numbers{}), rows,
                          arguments.flag("bootstrap"));
    answer.numbers("counts") = bagging.counts(arguments.count("tree", 0));
  } else if (question == "importance") {
    const bool permuted = arguments.choice("kind", {"impurity", "permutation"}) == 1;
    answer.numbers("importance") =
        permuted ? permutation_importance(model) : impurity_importance(model);
  } else {
    throw InputError("a " + model.type() + " has no " + quoted(question));
  }
  return answer;
}

std::string first_difference(const Model& a, const Model& b) {
  const auto &first = a.ensemble.trees, &second = b.ensemble.trees;
  for (size_t t = 0; t < std::min(first.size(), second.size()); ++t) {
    const NodeStatistics ours(first[t], false), theirs(second[t], false);
    // Trees that agree node for node in preorder end together.
    for (size_t i = 0; i < first[t].nodes.size(); ++i) {
      const std::string x = spell_out(a, first[t], ours, i), y = spell_out(b, second[t], theirs, i);
      if (x == y) continue;
      return (first.size() > 1 ? "tree " + std::to_string(t) + ", " : "") + "node " +
             std::to_string(i) + " differs: the first model has " + x + "; the second has " + y;
    }
  }
  if (first.size() == second.size()) return "";
  return "the first model has " + counted(first.size(), "tree", "trees") + ", and the second has " +
         std::to_string(second.size());
}

}  // namespace vectorforge
