#include "member_title.hpp"

#include "../../support/text.hpp"
#include "../output_names.hpp"

namespace vectorforge {

namespace {

// The quantity that a booster's tree adds to.
std::string summed_score(const Model& model, const ScoreSum& sum, size_t tree,
                         const Wording& wording) {
  const Outcome& outcome = model.ensemble.outcome;
  const size_t k = tree % sum.trees_per_round();
  if (outcome.is_survival()) return "the log hazard ratio";
  if (model.ensemble.classes) {
    if (sum.link == Link::softmax)
      return "the score of class " + wording.name(model.classes.label(k));
    return "the log-odds of class " + wording.name(model.classes.label(!sum.scores_first_class));
  }
  std::string what = "the prediction";
  if (!sum.quantiles().empty()) what = "quantile " + format_number(sum.quantiles()[k]);
  if (!outcome.targets.empty())
    what += " of " + wording.name(target_name(outcome.targets[k].name, k));
  return sum.link == Link::log ? "the log of " + what : what;
}

}  // namespace

Texts member_title(const Model& model, size_t tree, const Wording& wording) {
  const Ensemble& ensemble = model.ensemble;
  if (ensemble.combination->is_single_tree()) return {};
  const std::string count =
      "Tree " + std::to_string(tree + 1) + " of " + std::to_string(ensemble.trees.size());
  if (const ScoreSum* sum = ensemble.combined_by<ScoreSum>()) {
    return {count, "A leaf's " + wording.word("score") + " is what this tree adds to " +
                       summed_score(model, *sum, tree, wording) + "."};
  }
  if (const WeightedVote* vote = ensemble.combined_by<WeightedVote>()) {
    return {count, "A leaf is this tree's vote, which has weight " +
                       format_number(vote->weights[tree], 3) + "."};
  }
  return {count, "A leaf is this tree's own prediction. The forest takes the mean of all trees."};
}

}  // namespace vectorforge
