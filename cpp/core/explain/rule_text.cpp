#include "rule_text.hpp"

#include "../model/survival_curves.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

// Past this depth a line shows its depth as a number, because indenting further would make the text
// quadratic in the depth.
constexpr size_t kDeepestIndent = 30;
constexpr size_t kBriefCharacters = 24;

// Shortens a long name by dropping its middle, because names often differ only at one end.
std::string shortened(const std::string& text) {
  std::vector<size_t> starts;  // of the characters
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= kBriefCharacters) return text;
  return text.substr(0, starts[kBriefCharacters / 2]) + "..." +
         text.substr(starts[starts.size() - (kBriefCharacters / 2 - 3)]);
}

// Rounds to `digits` significant digits, but always keeps the integer part and one decimal.
std::string rounded(double value, int digits) {
  int whole = 0;
  for (double size = std::fabs(value); size >= 1 && size < 1e15; size /= 10) ++whole;
  return format_number(value, std::max(digits, whole + 1));
}

std::string threshold_text(const Feature& feature, double threshold, bool brief) {
  if (feature.kind == Kind::date) return format_date(threshold);
  if (feature.kind == Kind::time) return format_time(threshold);
  if (feature.kind == Kind::ordered) {
    const double last = static_cast<double>(feature.levels.size() - 1);
    return quoted_if_needed(feature.levels[static_cast<size_t>(std::clamp(threshold, 0.0, last))]);
  }
  // Fifteen digits hide the binary noise of a midpoint such as 2.4499999999999997.
  return rounded(threshold, brief ? 5 : 15);
}

std::string label_set(const Feature& feature, Span<const u32> codes, bool brief) {
  Texts labels;
  size_t length = 0;
  for (const u32 code : codes) {
    const std::string label = quoted_if_needed(feature.levels[code]);
    length += label.size() + 2;
    if (brief && !labels.empty() && length > kBriefCharacters) {
      labels.push_back("+" + std::to_string(codes.size - labels.size()));
      break;
    }
    labels.push_back(brief ? shortened(label) : label);
  }
  return "{" + join(labels, ", ") + "}";
}

// Calls visit(node, parent) for each node down to `max_depth`, in preorder.
template <class Visit>
void walk(const FlatTree& tree, const std::vector<u32>& depths, size_t max_depth, Visit visit) {
  std::vector<size_t> ancestors;
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    if (depths[i] > max_depth) continue;
    ancestors.resize(depths[i]);
    visit(i, ancestors.empty() ? i : ancestors.back());
    ancestors.push_back(i);
  }
}

}  // namespace

std::string condition(const Model& model, const FlatTree& tree, const FlatNode& node, bool right,
                      bool brief) {
  const Feature& feature = model.schema.features[node.feature()];
  const std::string full_name = quoted_if_needed(feature.name);
  const std::string name = brief ? shortened(full_name) : full_name;
  const bool by_subset = node.has(FlatNode::by_subset);
  if (by_subset ? tree.subset(node).right.size == 0 : node.value == kInfinity) {
    return name + (right ? " is missing" : " is not missing");
  }
  const bool with_missing =
      node.has(FlatNode::saw_missing) && node.has(FlatNode::missing_right) == right;
  const std::string test =
      by_subset
          ? " in " +
                label_set(feature, right ? tree.subset(node).right : tree.subset(node).left, brief)
          : (right ? " > " : " <= ") + threshold_text(feature, node.value, brief);
  return name + test + (with_missing ? " or missing" : "");
}

// What the nodes hold besides one value: each target's prediction, or the median survival time.
static Numbers node_details(const Ensemble& ensemble, const FlatTree& tree) {
  if (ensemble.has_joint_trees()) return joint_predictions(tree, ensemble.outcome);
  return ensemble.leaves_have_curves() ? median_times(tree, ensemble.outcome) : Numbers{};
}

static std::string joint_text(const Outcome& outcome, const double* predictions, bool brief) {
  Texts parts;
  for (size_t j = 0; j < outcome.targets.size(); ++j) {
    if (brief && j == 3)
      return join(parts, ", ") + ", +" + std::to_string(outcome.targets.size() - j);
    const auto& [name, classes] = outcome.targets[j];
    const std::string value =
        classes.size() ? quoted_if_needed(classes.label(static_cast<size_t>(predictions[j])))
                       : rounded(predictions[j], 4);
    parts.push_back(brief ? shortened(value)
                          : quoted_if_needed(target_name(name, j)) + " = " + value);
  }
  return join(parts, ", ");
}

// What a node predicts, and on how many rows. A class's share is one of weight, so in a tree whose
// rows do not all weigh 1 it is shown with the node's weight.
static std::string outcome(const Model& model, const FlatTree& tree,
                           const NodeStatistics& statistics, const Numbers& details, size_t node,
                           bool brief) {
  const std::string rows = counted(static_cast<size_t>(statistics.rows[node]), "row", "rows");
  const double value = statistics.value[node];
  if (model.ensemble.has_joint_trees()) {
    const Outcome& joint = model.ensemble.outcome;
    return joint_text(joint, &details[node * joint.targets.size()], brief) + " (" + rows + ")";
  }
  if (!details.empty()) {
    // The root's risk is 0 but for rounding.
    return "risk " + format_number(std::round(value * 1000) / 1000 + 0.0) + ", median " +
           (std::isnan(details[node]) ? "not reached" : rounded(details[node], 4)) + " (" + rows +
           ")";
  }
  if (!model.ensemble.trees_have_classes()) return rounded(value, 4) + " (" + rows + ")";
  // Stored weights are all at least 1 or all below it, so only weights of 1 total the row count.
  const bool weighted = tree.weight_exponent != 0 || statistics.weight[0] != statistics.rows[0];
  const double weight = std::ldexp(statistics.weight[node], tree.weight_exponent);
  // Only a pure node is shown as 100%.
  const double share = statistics.share[node];
  const double percent = share < 1 ? std::min(99.9, 100 * share) : 100;
  return quoted_if_needed(model.classes.label(static_cast<size_t>(value))) + " (" +
         format_number(percent, 3) + "% of " + (weighted ? "weight " + rounded(weight, 4) : rows) +
         ")";
}

std::string rules(const Model& model, const FlatTree& tree, size_t max_depth) {
  const NodeStatistics statistics(tree, model.ensemble.trees_have_classes());
  const Numbers details = node_details(model.ensemble, tree);
  std::string text;
  walk(tree, statistics.depth, max_depth, [&](size_t i, size_t parent) {
    const size_t depth = statistics.depth[i];
    for (size_t level = 0; level < std::min(depth, kDeepestIndent); ++level) text += "| ";
    if (depth > kDeepestIndent) text += "(depth " + std::to_string(depth) + ") ";
    text += "[" + std::to_string(i) + "] ";
    text +=
        i == 0 ? "all rows" : condition(model, tree, tree.nodes[parent], i != parent + 1, false);
    text += ": " + outcome(model, tree, statistics, details, i, false);
    text += tree.nodes[i].is_leaf() ? " *\n" : depth == max_depth ? " ...\n" : "\n";
  });
  return text;
}

Record diagram(const Model& model, const FlatTree& tree, size_t max_depth) {
  const bool has_classes = model.ensemble.trees_have_classes();
  const NodeStatistics statistics(tree, has_classes);
  const Numbers details = node_details(model.ensemble, tree);
  const size_t targets =
      model.ensemble.has_joint_trees() ? model.ensemble.outcome.targets.size() : 0;
  Record boxes;
  Numbers &depths = boxes.numbers("depth"), &rows = boxes.numbers("row");
  Numbers &parents = boxes.numbers("parent"), &hues = boxes.numbers("hue");
  Numbers& strengths = boxes.numbers("strength");
  Texts &conditions = boxes.texts("condition"), &outcomes = boxes.texts("outcome");
  Numbers box_of(tree.nodes.size());
  double next_row = 0;
  walk(tree, statistics.depth, max_depth, [&](size_t i, size_t parent) {
    const bool is_leaf = tree.nodes[i].is_leaf(),
               is_last = is_leaf || statistics.depth[i] == max_depth;
    box_of[i] = static_cast<double>(depths.size());
    depths.push_back(statistics.depth[i]), rows.push_back(is_last ? next_row++ : 0);
    parents.push_back(i == 0 ? -1 : box_of[parent]);
    hues.push_back(has_classes ? statistics.value[i] : kMissing);
    const double value = targets ? details[i * targets] : statistics.value[i];
    strengths.push_back(has_classes ? statistics.share[i] : value / 2);
    conditions.push_back(
        i == 0 ? "all rows" : condition(model, tree, tree.nodes[parent], i != parent + 1, true));
    outcomes.push_back(outcome(model, tree, statistics, details, i, true) +
                       (is_last && !is_leaf ? " ..." : ""));
  });
  for (size_t box = rows.size(); box-- > 1;)
    rows[static_cast<size_t>(parents[box])] += rows[box] / 2;
  if (has_classes) return boxes;
  const double low = *std::min_element(strengths.begin(), strengths.end());
  const double high = *std::max_element(strengths.begin(), strengths.end());
  for (double& strength : strengths) strength = low < high ? (strength - low) / (high - low) : 0.5;
  return boxes;
}

}  // namespace vectorforge
