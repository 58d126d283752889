#include "warm_start.hpp"

#include "../data/class_order.hpp"

namespace vectorforge {

namespace {

// The same tree, for a schema that may have more categories than its own.
FlatTree recoded(const FlatTree& tree, const Model& earlier, const Schema& schema) {
  TreeWriter writer(schema, tree.weight_exponent, tree.nodes.size());
  size_t leaves = 0, splits = 0;
  for (const FlatNode& flat : tree.nodes) {
    Node node;
    if (flat.is_leaf()) {
      node.value = flat.value, node.rows = static_cast<u32>(tree.leaf_rows[leaves]);
      node.weight = tree.leaf_weights[leaves], node.loss = tree.leaf_losses[leaves];
      writer.add_leaf(node), ++leaves;
      continue;
    }
    Subset subset;
    node.rule = tree.rule(flat, subset), node.loss = tree.gains[splits++];
    const auto recode = [&](Span<const u32>& side, std::vector<u32>& codes) {
      for (const u32 code : side) {
        const std::string& label = earlier.schema.features[flat.feature()].levels[code];
        codes.push_back(static_cast<u32>(schema.features[flat.feature()].find(label).value()));
      }
      side = {codes.data(), codes.size()};
    };
    std::vector<u32> left, right;
    recode(subset.left, left), recode(subset.right, right);
    writer.add_split(node);
  }
  return writer.finish();
}

void negate_leaves(FlatTree& tree) {
  for (FlatNode& node : tree.nodes) {
    if (node.is_leaf()) node.value = 0 - node.value;
  }
}

}  // namespace

void refuse_warm_start(const std::string& reason) {
  throw InputError("warm_start cannot add to this booster: " + reason);
}

EarlierRounds earlier_rounds(const FitContext& fit, const Objective& objective, size_t rounds) {
  if (!fit.extras.earlier) return {};
  const Model& earlier = *fit.extras.earlier;
  const Record stored = fit.parameters.stored();
  for (const char* name :
       {"loss", "quantile", "tweedie_power", "monotonic_cst", "interaction_cst"}) {
    // Another library's file may not say what its constraints were, so the user may.
    const bool is_open = earlier.results.find("imported.from") && !earlier.parameters.find(name) &&
                         std::string_view(name).find("_cst") != std::string_view::npos;
    if (!is_open && earlier.parameters.differs_from(stored, name))
      refuse_warm_start(std::string(name) + " has changed");
  }
  const Ensemble& ensemble = earlier.ensemble;
  if (ensemble.trees_per_round() != objective.outputs() ||
      ensemble.combined_by<ScoreSum>()->link != objective.link())
    refuse_warm_start("its loss has changed");
  if (rounds <= ensemble.rounds())
    refuse_warm_start("ntrees must be above the " + std::to_string(ensemble.rounds()) +
                      " that it has");
  const bool negates = first_class_is_positive(earlier.classes);
  const bool has_same_levels = std::equal(
      earlier.schema.features.begin(), earlier.schema.features.end(), fit.schema.features.begin(),
      [](const Feature& a, const Feature& b) { return a.levels == b.levels; });

  EarlierRounds result;
  for (const double score : ensemble.combined_by<ScoreSum>()->initial_scores)
    result.initial_scores.push_back(objective.from_model(negates ? 0 - score : score));
  for (size_t t = 0; t < ensemble.trees.size(); ++t) {
    if (t % objective.outputs() == 0) result.rounds.emplace_back();
    const FlatTree& tree = ensemble.trees[t];
    result.rounds.back().push_back(has_same_levels ? tree : recoded(tree, earlier, fit.schema));
    if (negates) negate_leaves(result.rounds.back().back());
  }
  return result;
}

void negate_scores(Ensemble& ensemble) {
  ScoreSum sum = *ensemble.combined_by<ScoreSum>();
  for (double& score : sum.initial_scores) score = 0 - score;
  sum.scores_first_class = !sum.scores_first_class;
  ensemble.combine_by(std::move(sum));
  for (FlatTree& tree : ensemble.trees) negate_leaves(tree);
}

}  // namespace vectorforge
