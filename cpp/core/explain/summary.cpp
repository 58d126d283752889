#include "summary.hpp"

#include "../support/text.hpp"
#include "holdout_report.hpp"
#include "term_table.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostOutputsShown = 5;

// What automatic boosting chose, with a line for each booster.
std::string chosen_settings(const Record& boosters, bool predicts_numbers) {
  const size_t count = boosters.numbers_in("rounds").size();
  if (count == 0) return "";
  if (boosters.numbers_in("rounds") == Numbers(count)) {
    return std::string(
               "\nIt is a constant, because no booster did clearly better on held-out rows.") +
           (predicts_numbers ? " If y has outliers, try loss=\"huber\"." : "");
  }
  std::string text =
      count == 1 ? "\nChosen on held-out rows:"
                 : "\nThe mean of " + std::to_string(count) + " boosters, chosen on held-out rows:";
  Texts lines;
  for (size_t b = 0; b < count; ++b) {
    const auto value = [&](const char* name, int digits = 15) {
      const Numbers& values = boosters.numbers_in(name);
      return b >= values.size() || values[b] == kInfinity ? "none"
                                                          : format_number(values[b], digits);
    };
    const std::string first = value("first_rate", 2), last = value("last_rate", 2);
    const std::string stumps = value("stumps");
    lines.push_back(
        value("rounds") + (value("rounds") == "1" ? " round" : " rounds") +
        (stumps == "0" ? "" : " (" + stumps + " of stumps)") + ": max_depth " + value("max_depth") +
        ", learning_rate " + (first == last ? first : first + " to " + last) +
        ", min_samples_leaf " + value("min_samples_leaf") + ", l2_regularization " +
        value("l2_regularization", 3) + ", max_samples " + value("max_samples", 3) + ", mtry " +
        value("mtry") +
        (value("without_clocks") == "1" ? ", without some features that tell the time" : ""));
  }
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (std::find(lines.begin(), line, *line) != line) continue;
    const auto alike = std::count(line, lines.end(), *line);
    text += "\n  " + (alike > 1 ? std::to_string(alike) + " with " : "") + *line;
  }
  return text;
}

}  // namespace

std::string summary(const Model& model) {
  const Ensemble& ensemble = model.ensemble;
  size_t leaves = 0, depth = 0;
  for (const FlatTree& tree : ensemble.trees) {
    depth = std::max(depth, tree.depth);
    leaves += tree.leaf_count();
  }
  Texts parts{counted(model.schema.features.size(), "column", "columns"),
              counted(leaves, "leaf", "leaves"), "depth " + std::to_string(depth)};
  if (!ensemble.combination->is_single_tree()) {
    parts.insert(parts.begin() + 1, counted(ensemble.trees.size(), "tree", "trees"));
  }
  const Texts card = scorecard_lines(model);
  if (is_additive(model)) {
    const std::vector<TermFeatures> terms = term_features(model);
    const auto pairs =
        static_cast<size_t>(std::count_if(terms.begin(), terms.end(), [](const TermFeatures& term) {
          return term.second.has_value();
        }));
    if (!card.empty())
      return "A scorecard of " + counted(terms.size(), "term", "terms") + "\n" + join(card, "\n");
    parts.resize(1);
    parts.push_back(counted(terms.size() - pairs, "term", "terms") + " and " +
                    counted(pairs, "pair", "pairs"));
  }
  if (ensemble.classes) parts.insert(parts.begin(), counted(ensemble.classes, "class", "classes"));
  if (const size_t quantiles = ensemble.combination->quantiles().size())
    parts.insert(parts.begin(), counted(quantiles, "quantile", "quantiles"));
  const Outcome& outcome = ensemble.outcome;
  if (!outcome.targets.empty())
    parts.insert(parts.begin(), counted(outcome.targets.size(), "output", "outputs"));
  if (outcome.has_offset) parts.push_back("with an offset");
  const bool classifies = ensemble.classifies();
  const auto* score = std::get_if<Numbers>(model.results.find("oob.score"));
  if (const Numbers& deviance = model.results.numbers_in("oob.deviance"); deviance.size() == 1) {
    parts.push_back("out-of-bag Poisson deviance " + format_number(deviance[0], 4));
  } else if (score && score->size() == 1) {
    parts.push_back(std::string("out-of-bag ") +
                    (outcome.is_survival() ? "concordance "
                     : classifies          ? "accuracy "
                                           : "R squared ") +
                    format_number(score->front(), 4));
  }
  const std::string task = outcome.is_survival() ? "survival"
                           : classifies          ? "classification"
                           : model.is_ranker()   ? "ranking"
                                                 : "regression";
  std::string text = model.type + " for " + task + ": " + join(parts, ", ") +
                     chosen_settings(model.results.section("boosters."), task == "regression");
  for (size_t j = 0; j < std::min(outcome.targets.size(), kMostOutputsShown); ++j) {
    const std::string chosen = chosen_settings(
        model.results.section("output" + std::to_string(j) + ".boosters."), task == "regression");
    if (!chosen.empty())
      text += "\nFor " + quoted(target_name(outcome.targets[j].name, j)) + ":" + chosen;
  }
  for (const std::string& library : model.results.texts_in("imported.from"))
    text += "\nImported from " + library;
  for (const std::string& line : holdout_report(model)) text += "\n" + line;
  return text;
}

}  // namespace vectorforge
