#include "sql_trees.hpp"

namespace vectorforge {

namespace {

class CaseWriter {
 public:
  CaseWriter(const ExportedTree& tree, u32 output, const Texts& features, const SqlDialect& dialect,
             size_t& tests)
      : tree_(tree),
        features_(features),
        dialect_(dialect),
        tests_(tests),
        values_(tree.nodes.size()),
        nesting_(tree.nodes.size()) {
    for (size_t i = tree.nodes.size(); i-- > 0;) {
      const ExportedNode& node = tree.nodes[i];
      if (node.right == 0) {
        for (const LeafEntry& entry :
             Span<const LeafEntry>{tree.entries.data() + node.first, node.count})
          values_[i] = entry.output == output ? entry.value : values_[i];
        continue;
      }
      const u32 left = nesting_[i + 1], right = nesting_[i + node.right];
      const bool is_constant = left == 0 && right == 0 && values_[i + 1] == values_[i + node.right];
      values_[i] = values_[i + 1];
      nesting_[i] = is_constant ? 0 : std::max(left, right) + (left == right);
    }
  }

  bool is_zero() const { return nesting_[0] == 0 && values_[0] == 0; }

  // Writes the subtree of node i. `column` is one tested above it, if any, for SqlDialect::number.
  void write(size_t i, std::string column, std::string& text) {
    if (nesting_[i] == 0) return void(text += dialect_.number(values_[i], column));
    text += "CASE";
    while (nesting_[i] > 0) {
      dialect_.check_limit(++tests_, SqlDialect::kMostTests, "tests");
      const ExportedNode& node = tree_.nodes[i];
      const size_t left = i + 1, right = i + node.right;
      // If both children nest equally deep, the one with the simpler condition goes after WHEN.
      const bool is_simpler_right = node.count ? node.goes_right : !node.goes_right;
      const bool nests_right =
          nesting_[left] == nesting_[right] ? is_simpler_right : nesting_[right] < nesting_[left];
      text += " WHEN " + condition(node, nests_right) + " THEN ";
      write(nests_right ? right : left, column = features_[node.feature], text);
      i = nests_right ? left : right;
    }
    text += " ELSE " + dialect_.number(values_[i], column) + " END";
  }

 private:
  std::string condition(const ExportedNode& node, bool right) const {
    const std::string& value = features_[node.feature];
    if (node.count == 0) {
      return value + (right ? " > " : " <= ") + dialect_.number(node.threshold, value) +
             (node.goes_right == right ? " OR " + value + " IS NULL" : "");
    }
    std::string text = value + (node.goes_right == right ? " IN (" : " NOT IN (");
    for (u32 k = 0; k < node.count; ++k)
      text += (k ? ", " : "") + std::to_string(tree_.codes[node.first + k]);
    return text + ")";
  }

  const ExportedTree& tree_;
  const Texts& features_;
  const SqlDialect& dialect_;
  size_t& tests_;
  Numbers values_;            // of the nodes whose nesting is 0
  std::vector<u32> nesting_;  // how many levels of CASE each subtree needs
};

}  // namespace

std::optional<std::string> tree_case(const ExportedTree& tree, u32 output, const Texts& features,
                                     const SqlDialect& dialect, size_t& tests) {
  CaseWriter writer(tree, output, features, dialect, tests);
  if (writer.is_zero()) return std::nullopt;
  std::string text;
  writer.write(0, "", text);
  return text;
}

}  // namespace vectorforge
