#include "comparison.hpp"

#include "../support/text.hpp"
#include "rule_text.hpp"

namespace vectorforge {

namespace {

// Describes a node in words, with all that `splits` shows of it and with unrounded numbers.
std::string spell_out(const Model& model, const FlatTree& tree, const NodeStatistics& statistics,
                      size_t i) {
  const FlatNode& node = tree.nodes[i];
  if (node.is_leaf()) {
    const std::string value = model.ensemble.trees_have_classes()
                                  ? quoted(model.classes.label(static_cast<size_t>(node.value)))
                                  : format_number(node.value);
    Texts vector;
    for (const LeafEntry& entry : tree.entries_of(node)) {
      if (model.ensemble.has_joint_trees())
        vector.push_back(std::to_string(entry.output) + ": " + format_number(entry.value));
    }
    return "a leaf of " + counted(static_cast<size_t>(statistics.rows[i]), "row", "rows") +
           " that predicts " + (vector.empty() ? value : "{" + join(vector, ", ") + "}");
  }
  const std::string test = node.is_by_level()
                               ? Condition(model, tree, node, false, 15).text()
                               : quoted_if_needed(model.feature(node.feature()).name) +
                                     " <= " + format_number(node.value);
  Texts surrogates;
  for (size_t k = 0; tree.surrogates_of(node) && k < tree.surrogates[i].size(); ++k)
    surrogates.push_back(surrogate_text(model, tree, tree.surrogates[i][k], 17, {}) + ", ");
  return test + ", with missing values going " +
         (surrogates.empty() ? "" : "left by " + join(surrogates, "") + "or else ") +
         (node.has(FlatNode::missing_right) ? "right" : "left");
}

}  // namespace

std::string first_difference(const Model& a, const Model& b) {
  const auto &first = a.ensemble.trees, &second = b.ensemble.trees;
  for (size_t t = 0; t < std::min(first.size(), second.size()); ++t) {
    const NodeStatistics ours(first[t], false), theirs(second[t], false);
    // Two trees that agree at every node in preorder have the same size, so `i` is valid in both.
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
