#include "candidates.hpp"

#include "../criteria/registry.hpp"
#include "../resampling/draw.hpp"

namespace vectorforge {

namespace {

struct Preset {
  size_t depth, leaf;
  double l2, row_share, column_share;
  size_t cuts, stumps;
};

// They are meant to differ, since averaging gains most from boosters that err in different ways.
constexpr Preset kCandidates[] = {
    {7, 2, 3, 0.9, 0.65, 24, 0},  // sharp interactions, and little noise
    {4, 2, 3, 0.9, 0.35, 6, 0},   // smooth functions of a few columns at a time
    {5, 2, 2, 0.8, 0.2, 4, 60},   // main effects first, and then interactions among many columns
    {1, 5, 2, 0.8, 0.3, 8, 0},    // main effects alone, for few rows or much noise
};
constexpr Preset kLargeTable{8, 20, 5, 1, 0.6, 32, 0};
constexpr Preset kSpreads[] = {{4, 30, 5, 0.8, 0.5, 8, 0}, {1, 20, 5, 0.8, 0.5, 8, 0}};

constexpr size_t kLeastDrawnLeaf = 5;

constexpr OpenSettings kAllOpen{true, true, true, true, true, true, true};

// What the settings depend on.
struct Scale {
  size_t rows, features, least_leaf;
  double l2_unit;
};

Scale scale_of(const Objective& objective, const ScoredRows& start, const Weights& weights,
               size_t rows, size_t features, Worker& worker) {
  const double unit = objective.penalty_unit(start, weights);
  return {rows, features, objective.least_leaf_rows(),
          unit * median_weight(weights, *start.shard, worker)};
}

Scale scale_of(const BoostingProblem& problem, Worker& worker) {
  return scale_of(*problem.objective, problem.start, problem.data.weights,
                  problem.data.weighted_rows, problem.data.set.features(), worker);
}

// The more rows a table has, the smaller the share that finds its splits as well as all would. It
// is 33% at a million rows, and 10% at ten million. Drawing nearly all would cost more than it
// saves.
double searched_share(size_t rows) {
  const double share = 330 / std::sqrt(static_cast<double>(rows));
  return share > 0.8 ? 1 : std::max(0.1, share);
}

// Fills in the open settings of `recipe`.
Recipe complete(Recipe recipe, const OpenSettings& open, const Preset& preset, const Scale& scale) {
  BoosterOptions& options = recipe.options;
  TreeOptions& tree = options.tree;
  options.cuts = preset.cuts;
  // With a limit on the leaves, the deepest recipes are limited by that alone.
  if (open.depth && (tree.max_leaf_nodes == kUnlimited || preset.depth < kCandidates[0].depth))
    tree.max_depth = preset.depth;
  if (open.depth && open.rate) recipe.stumps = preset.stumps;
  if (open.rate) {
    // A shallow tree can do little harm, and so takes longer steps.
    const double depth = static_cast<double>(std::clamp<size_t>(tree.max_depth, 1, 4));
    options.learning_rate = 0.32 / depth, recipe.top_rate = depth == 1 ? 0.6 : 0.3;
  }
  if (open.leaf) {
    tree.min_samples_leaf =
        std::clamp<size_t>(scale.rows / 8, 1, std::max(preset.leaf, scale.least_leaf));
  }
  if (open.l2) options.l2 = preset.l2 * scale.l2_unit;
  if (open.rows) recipe.row_share = preset.row_share;
  if (open.mtry) {
    const double drawn = std::round(preset.column_share * static_cast<double>(scale.features));
    tree.mtry = std::max<size_t>(1, static_cast<size_t>(drawn));
    tree.draws_features = tree.mtry < scale.features;
  }
  return recipe;
}

}  // namespace

std::vector<Trial> candidate_trials(const BoostingRequest& request, const BoostingProblem& problem,
                                    size_t features, Worker& worker) {
  Scale scale = scale_of(problem, worker);
  scale.features = features;
  std::vector<Trial> trials;
  for (const Preset& preset : kCandidates)
    trials.push_back({complete(request.recipe, request.open, preset, scale)});
  return trials;
}

Recipe large_table_recipe(const BoostingRequest& request, const FitContext& fit, Worker& worker) {
  const Objective& objective = *request.objective;
  const Weights weights = fit.labels.canonical_weights();
  ScoredRows start = scored_rows(fit.labels);
  set_scores(objective, start, objective.initial_scores(start, weights, worker));
  update_predictions(objective, start, worker);
  objective.couple(start, weights, worker);
  Recipe recipe =
      complete(request.recipe, request.open, kLargeTable,
               scale_of(objective, start, weights, request.rows, fit.table.columns.size(), worker));
  // A search counts only the drawn rows of a leaf, so a leaf size that the user gave needs all
  // rows.
  if (!request.open.rows || !request.open.leaf || objective.refits_leaves()) return recipe;
  const double share = recipe.options.searched_share = searched_share(request.rows);
  size_t& leaf = recipe.options.tree.min_samples_leaf;
  leaf = std::max(kLeastDrawnLeaf, share_of(leaf, share));
  return recipe;
}

std::vector<Trial> spread_trials(const BoostingProblem& problem, Worker& worker) {
  Recipe blank;
  blank.options.tree.criterion = make_criterion({"squared_error"});
  const Scale scale = scale_of(problem, worker);
  std::vector<Trial> trials;
  for (const Preset& preset : kSpreads)
    trials.push_back({complete(blank, kAllOpen, preset, scale)});
  return trials;
}

}  // namespace vectorforge
