#include "rule_text.hpp"

#include "../data/words.hpp"
#include "../model/survival_curves.hpp"
#include "../support/text.hpp"
#include "../tree/leaf_costs.hpp"
#include "durations.hpp"
#include "output_names.hpp"
#include "term_table.hpp"

namespace vectorforge {

namespace {

// Past this depth a line shows its depth as a number, because indenting further would make the text
// quadratic in the depth.
constexpr size_t kDeepestIndent = 30;

std::string threshold_text(const Feature& feature, FeatureKind kind, double threshold, int digits,
                           const Wording& wording) {
  if (kind == FeatureKind::weekday || kind == FeatureKind::month) {
    const std::string names = kind == FeatureKind::month ? "JanFebMarAprMayJunJulAugSepOctNovDec"
                                                         : "MonTueWedThuFriSatSun";
    const double last = static_cast<double>(names.size() / 3);
    return names.substr(3 * static_cast<size_t>(std::clamp(threshold, 1.0, last) - 1), 3);
  }
  if (feature.kind == Kind::date) return format_date(threshold);
  if (feature.kind == Kind::time) return format_time(threshold);
  if (feature.kind == Kind::ordered) {
    const double last = static_cast<double>(feature.levels.size() - 1);
    return wording.category(feature.name,
                            feature.levels[static_cast<size_t>(std::clamp(threshold, 0.0, last))]);
  }
  return rounded(threshold, digits);
}

std::string joint_text(const Outcome& outcome, const double* predictions, int digits,
                       const Wording& wording) {
  Texts parts;
  for (size_t j = 0; j < outcome.targets.size(); ++j) {
    parts.push_back(wording.name(target_name(outcome.targets[j].name, j)) + " = " +
                    target_text(outcome.targets[j], predictions[j], digits, wording));
  }
  return join(parts, ", ");
}

// What a node predicts, and on how many rows. A class's share is one of weight, so in a tree whose
// rows do not all weigh 1 it is shown with the node's weight.
std::string outcome(const Model& model, const FlatTree& tree, const NodeStatistics& statistics,
                    const Numbers& details, const NodeExposure& totals, size_t node, Digits digits,
                    const Wording& wording) {
  // XGBoost's trees know only the sums of their hessians.
  std::string rows = statistics.rows[0] == 0
                         ? "weight " + rounded(statistics.weight[node], digits.values)
                         : counted(static_cast<size_t>(statistics.rows[node]), "row", "rows");
  for (const std::string& phrase :
       exposure_phrases(model.ensemble, totals, node, digits.values, wording))
    rows += ", " + phrase;
  const double value = statistics.value[node];
  if (model.ensemble.has_joint_trees()) {
    const Outcome& joint = model.ensemble.outcome;
    return joint_text(joint, &details[node * joint.targets.size()], digits.values, wording) + " (" +
           rows + ")";
  }
  if (!details.empty()) {
    return wording.word("risk") + " " + risk_text(value) + ", " + wording.word("median") + " " +
           median_text(details[node], digits.values, wording) + " (" + rows + ")";
  }
  if (!model.ensemble.trees_have_classes())
    return rounded(value, digits.values) + " (" + rows + ")";
  const double weight = std::ldexp(statistics.weight[node], tree.weight_exponent);
  return wording.name(model.classes.label(static_cast<size_t>(value))) + " (" +
         percent_text(statistics.share[node], digits.percents) + " of " +
         (is_weighted(tree, statistics) ? "weight " + rounded(weight, digits.values) : rows) + ")";
}

std::string surrogates_text(const Model& model, const FlatTree& tree, size_t node, Digits digits,
                            const Wording& wording) {
  Texts parts;
  for (const Surrogate& surrogate : tree.surrogates[node]) {
    parts.push_back(surrogate_text(model, tree, surrogate, digits.thresholds, wording) + " (" +
                    (parts.empty() ? "agrees on " : "") +
                    percent_text(surrogate.agreement, digits.percents) + ")");
  }
  return "if " + Condition(model, tree, tree.nodes[node], false, 1, wording).column +
         " is missing, [" + std::to_string(node + 1) + "] takes " + join(parts, ", failing that ");
}

}  // namespace

std::string rounded(double value, int digits, int decimals) {
  int whole = 0;
  for (double size = std::fabs(value); size >= 1 && size < 1e15; size /= 10) ++whole;
  return format_number(value, std::max(digits, whole + decimals));
}

std::string percent_text(double share, int digits) {
  const std::string text = format_number(100 * share, std::max(digits, 2));
  if (share >= 1 || text != "100") return text + "%";
  return digits > 2 ? "99." + std::string(static_cast<size_t>(digits - 2), '9') + "%" : ">99%";
}

Condition::Condition(const Model& model, const FlatTree& tree, const FlatNode& node, bool right,
                     int digits, const Wording& wording) {
  const Feature& feature = model.feature(node.feature());
  const FeatureMap& features = model.ensemble.features;
  const FeatureKind kind = features.kind(node.feature());
  column = wording.name(feature.name, /*quotes=*/kind == FeatureKind::column);
  const DerivedFeature* word = kind == FeatureKind::word
                                   ? &features.derived()[node.feature() - features.first_derived()]
                                   : nullptr;
  if (word) column = wording.name(model.feature(word->sources[0]).name);
  const bool by_subset = node.has(FlatNode::by_subset);
  // A split on an abridged column lists only its lighter side, and the other takes all the rest.
  // So does an additive term's split that only sets apart the labels that it does not list.
  const bool is_abridged =
      by_subset && (model.schema.omitted_labels.count(node.feature()) ||
                    (tree.subset(node).right.size == 0 && node.has(FlatNode::right_is_heavier) &&
                     is_additive(model)));
  const bool lists_right = is_abridged ? !node.has(FlatNode::right_is_heavier) : right;
  const Subset sides = by_subset ? tree.subset(node) : Subset{};
  const Span<const u32> listed = lists_right ? sides.right : sides.left;
  if (by_subset ? (is_abridged ? listed : sides.right).size == 0 : node.value == kInfinity) {
    test = right == (!is_abridged || lists_right) ? "is missing" : "is not missing";
    return;
  }
  or_missing = node.has(FlatNode::saw_missing) && node.has(FlatNode::missing_right) == right;
  if (word) {
    test = (right ? "has " : "lacks ") + quoted(phrase_name(word->phrases[0]));
    return;
  }
  if (!by_subset) {
    test =
        (right ? "> " : "<= ") + (feature.kind == Kind::duration
                                      ? duration_threshold(tree, node, digits)
                                      : threshold_text(feature, kind, node.value, digits, wording));
    return;
  }
  test = lists_right == right ? "in" : "not in";
  for (const u32 code : listed)
    labels.push_back(wording.category(feature.name, feature.levels[code]));
}

std::string Condition::text() const {
  return column + " " + test + (labels.empty() ? "" : " {" + join(labels, ", ") + "}") +
         (or_missing ? " or missing" : "");
}

std::string surrogate_text(const Model& model, const FlatTree& tree, const Surrogate& surrogate,
                           int digits, const Wording& wording) {
  const FlatNode test{surrogate.threshold, 0, surrogate.feature << 8 | FlatNode::split};
  if (!std::isnan(test.value))
    return Condition(model, tree, test, surrogate.is_reversed, digits, wording).text();
  const Feature& feature = model.feature(surrogate.feature);
  Texts labels;
  for (const u32 code : surrogate.left)
    labels.push_back(wording.category(feature.name, feature.levels[code]));
  return wording.name(feature.name) + " in {" + join(labels, ", ") + "}";
}

NodeStatistics shown_statistics(const Model& model, const FlatTree& tree) {
  NodeStatistics statistics(tree, model.ensemble.trees_have_classes());
  if (model.ensemble.combination->is_single_tree())
    apply_costs(tree, model.costs, model.ensemble.classes, statistics);
  return statistics;
}

Numbers node_details(const Ensemble& ensemble, const FlatTree& tree) {
  if (ensemble.has_joint_trees()) return joint_predictions(tree, ensemble.outcome);
  return ensemble.leaves_have_curves() ? median_times(tree, ensemble.outcome) : Numbers{};
}

std::string target_text(const TargetColumn& target, double prediction, int digits,
                        const Wording& wording) {
  if (!target.classes.size()) return rounded(prediction, digits);
  return wording.name(target.classes.label(static_cast<size_t>(prediction)));
}

// Three decimals hide the rounding error in the root's risk, which should be 0.
std::string risk_text(double risk) { return format_number(std::round(risk * 1000) / 1000 + 0.0); }

std::string median_text(double time, int digits, const Wording& wording) {
  return std::isnan(time) ? "not reached" : wording.time(rounded(time, digits));
}

Texts exposure_phrases(const Ensemble& ensemble, const NodeExposure& totals, size_t node,
                       int digits, const Wording& wording) {
  Texts phrases;
  if (!totals.events.empty()) {
    const std::string count = rounded(totals.events[node], digits, /*decimals=*/0),
                      word = wording.word("events");
    phrases.push_back(count + " " + (count == "1" && word == "events" ? "event" : word));
  }
  if (totals.exposure.empty()) return phrases;
  phrases.push_back(wording.word(ensemble.outcome.is_survival() ? "time at risk" : "exposure") +
                    " " + wording.time(rounded(totals.exposure[node], digits, /*decimals=*/0)));
  return phrases;
}

// Stored weights are all at least 1 or all below it, so only weights of 1 total the row count.
bool is_weighted(const FlatTree& tree, const NodeStatistics& statistics) {
  return tree.weight_exponent != 0 || statistics.weight[0] != statistics.rows[0];
}

std::string root_text(const Model& model, size_t tree, const Wording& wording) {
  const std::string score = score_name(model, tree, wording);
  return wording.word("all rows") + (score.empty() ? "" : ", for " + score);
}

std::string rules(const Model& model, size_t index, size_t max_depth, Digits digits,
                  const Wording& wording, bool surrogates) {
  const FlatTree& tree = model.ensemble.trees[index];
  const NodeStatistics statistics = shown_statistics(model, tree);
  const Numbers details = node_details(model.ensemble, tree);
  const NodeExposure totals(model, tree, statistics);
  std::string text;
  const auto indent = [&](size_t depth) {
    for (size_t level = 0; level < std::min(depth, kDeepestIndent); ++level) text += "| ";
    if (depth > kDeepestIndent) text += "(depth " + std::to_string(depth) + ") ";
  };
  walk_nodes(statistics.depth, max_depth, [&](size_t i, size_t parent) {
    const size_t depth = statistics.depth[i];
    indent(depth);
    text += "[" + std::to_string(i) + "] ";
    text += i == 0 ? root_text(model, index, wording)
                   : Condition(model, tree, tree.nodes[parent], i != parent + 1, digits.thresholds,
                               wording)
                         .text();
    text += ": " + outcome(model, tree, statistics, details, totals, i, digits, wording);
    text += tree.nodes[i].is_leaf() ? " *\n" : depth == max_depth ? " ...\n" : "\n";
    if (surrogates && depth < max_depth && tree.surrogates_of(tree.nodes[i]))
      indent(depth + 1), text += surrogates_text(model, tree, i, digits, wording) + "\n";
  });
  return text;
}

}  // namespace vectorforge
