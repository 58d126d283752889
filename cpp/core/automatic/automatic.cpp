#include "automatic.hpp"

#include "../boosting/clocks.hpp"
#include "../boosting/plain.hpp"
#include "blend.hpp"
#include "candidates.hpp"
#include "probe.hpp"

namespace vectorforge {

namespace {

// The boosters that are kept take this many shorter steps for each step of a trial.
constexpr double kSlowdown = 2;

// The effort follows the size of the table alone, and never the clock, so that the model is the
// same on every machine.
enum class Size { small, medium, large };

Size size_of(size_t rows, size_t outputs) {
  const size_t scores = rows * outputs;
  // A large table is judged on a single held-out share, which needs a few rows of each class.
  if (rows >= 120'000 || (scores >= 360'000 && rows >= 100 * outputs)) return Size::large;
  return rows >= 40'000 || scores >= 120'000 ? Size::medium : Size::small;
}

// A short step that the user has asked for needs more rounds, and more patience.
TrialLimits limits_of(const BoostingRequest& request, TrialLimits limits) {
  if (!request.open.rate) {
    const double factor = std::clamp(0.2 / request.recipe.options.learning_rate, 1.0, 20.0);
    limits.rounds = static_cast<size_t>(static_cast<double>(limits.rounds) * factor);
    limits.stopping.patience =
        static_cast<size_t>(static_cast<double>(limits.stopping.patience) * std::sqrt(factor));
    limits.stopping.tolerance /= std::sqrt(factor);
  }
  if (request.stopping.patience != kUnlimited)
    limits.stopping.patience = request.stopping.patience, limits.stopping.tolerance = 0;
  return limits;
}

// Adds a row to the results "boosters.", which printing the model shows.
void describe(const PlannedBooster& booster, const BoostingRequest& request, FitContext& fit) {
  Record& results = fit.results;
  const bool has_times = !fit.labels.times.empty();
  const auto add = [&](const std::string& name, auto value) {
    results.numbers("boosters." + name).push_back(static_cast<double>(value));
  };
  const BoosterOptions& options = booster.recipe.options;
  size_t stumps = 0;
  while (stumps < booster.rounds && booster.trial_round(stumps) < booster.recipe.stumps) ++stumps;
  add("rounds", booster.rounds), add("stumps", stumps);
  add("max_depth", options.tree.max_depth == kUnlimited
                       ? kInfinity
                       : static_cast<double>(options.tree.max_depth));
  add("first_rate", booster.at(stumps < booster.rounds ? stumps : 0).learning_rate);
  add("last_rate", booster.at(std::max<size_t>(1, booster.rounds) - 1).learning_rate);
  add("min_samples_leaf", options.tree.min_samples_leaf);
  add("l2_regularization", std::ldexp(options.l2, request.l2_exponent));
  add("max_samples", booster.recipe.row_share * options.searched_share),
      add("mtry", options.tree.mtry);
  if (has_times) add("without_clocks", options.unused != nullptr);
}

// One booster with early stopping.
BoostingResult fit_large_table(FitContext& fit, BoostingRequest request) {
  ThreadPool pool(fit.runtime, 0);
  request.recipe = large_table_recipe(request, fit, pool.caller());
  if (request.open.rate)
    request.recipe.options.learning_rate /= kSlowdown, request.recipe.top_rate /= kSlowdown;
  const TrialLimits limits = limits_of(request, {500, {20}});
  request.rounds = limits.rounds, request.stopping.patience = limits.stopping.patience;
  BoostingResult result = fit_one_booster(fit, request);
  for (FlatTree& tree : result.ensemble.trees) {
    for (double& gain : tree.gains) gain = shortened(gain, kGainBits);
  }
  describe(result.boosters[0], request, fit);
  return result;
}

// Cross-validates the candidates, and averages the best of them, grown again on all rows.
BoostingResult fit_several(FitContext& fit, const BoostingRequest& request, Size size) {
  std::optional<ValidationSet> validation;
  if (fit.extras.validation) validation.emplace(*fit.extras.validation, fit, *request.objective);
  const size_t outputs = request.objective->outputs();
  ThreadPool pool(fit.runtime, 64 * fit.table.stored_cells() * outputs);
  Worker& worker = pool.caller();
  BoostingProblem problem(fit.table, fit.schema, fit.labels, request.make_objective,
                          request.max_bins, request.seed, pool);
  problem.metric = request.metric, problem.shows_losses = true;
  problem.balanced_to = request.balanced_to, problem.calls_back = request.calls_back;

  // Errors on later rows wander with the drift of y, and NDCG moves in jumps, so their trials wait
  // longer for progress.
  const bool wanders = !fit.labels.times.empty() || needs_queries(fit.parameters);
  const StoppingRule stopping{wanders ? 30u : 10u, 0.001};
  Effort effort{limits_of(request, {400, stopping}), size == Size::small ? 4u : 2u,
                request.open.rate ? kSlowdown : 1};
  const DerivedTables* derived = fit.extras.is_fallback ? nullptr : fit.extras.derived;
  const bool has_searched = derived && derived->simple;
  const Holdout holdout = validation
                              ? Holdout(problem, *validation)
                              : Holdout(problem, has_searched && !derived->folds.empty()
                                                     ? derived->folds
                                                     : trial_folds(fit.labels, request, worker));
  std::vector<Trial> trials = has_searched
                                  ? probe_searched(problem, *derived->simple, derived->by_fold,
                                                   request, holdout, effort.limits, worker)
                                  : candidate_trials(request, problem, fit.table.width(), worker);
  // A fallback serves few rows, so it does without the slowest recipe and without the short steps.
  if (fit.extras.is_fallback)
    trials.erase(trials.begin()), effort.boosters = 2, effort.slowdown = 1;
  const size_t count = validation ? 0 : trials.size();
  for (const auto& unused : forecast_variants(problem.data, fit.extras.derived, worker)) {
    for (size_t k = 0; k < count; ++k)
      trials.emplace_back(Trial{trials[k].recipe}).recipe.options.unused = unused;
  }

  pool.expect_trees(effort.most_trees(trials.size(), holdout.parts.size()) * outputs);
  const Choice choice = choose_boosters(problem, std::move(trials), holdout, effort, worker);
  History history(*problem.objective, request.metric);
  Ensemble ensemble =
      grow_boosters(problem, choice, validation ? &*validation : nullptr, history, worker);
  history.store(fit.results);
  for (const PlannedBooster& booster : choice.boosters) describe(booster, request, fit);
  if (!request.intervals || validation) return {std::move(ensemble), choice.boosters};
  return {std::move(ensemble), choice.boosters,
          holdout.predictions(problem, choice.scores, worker)};
}

}  // namespace

bool cross_validates(const BoostingRequest& request) {
  return request.open.rounds && size_of(request.rows, request.objective->outputs()) != Size::large;
}

std::vector<Fold> trial_folds(const Labels& labels, const BoostingRequest& request,
                              Worker& worker) {
  const bool is_small = size_of(request.rows, request.objective->outputs()) == Size::small;
  const size_t count = !is_small ? 5 : request.rows < 200 ? 8 : request.rows < 2000 ? 5 : 4;
  return Folds(labels, labels.canonical_weights(), count, is_small ? count : 1, Dealing::stratified,
               request.seed, worker)
      .all();
}

BoostingResult fit_automatic_boosting(FitContext& fit, const BoostingRequest& request) {
  const Size size = size_of(request.rows, request.objective->outputs());
  BoostingResult result =
      size == Size::large ? fit_large_table(fit, request) : fit_several(fit, request, size);
  store_open_settings(request.open, fit.parameters);
  return result;
}

BoostingResult fit_one_booster(FitContext& fit, const BoostingRequest& request) {
  auto [ensemble, recipe] = fit_plain_boosting(fit, request);
  const size_t rounds = ensemble.rounds();
  return {std::move(ensemble), {{recipe, rounds, rounds, 1, {}}}};
}

Numbers cross_validate(const FitContext& fit, const Labels& labels, const BoostingRequest& request,
                       const std::vector<PlannedBooster>& boosters) {
  ThreadPool pool(fit.runtime, 16 * fit.table.stored_cells());
  BoostingProblem problem(fit.table, fit.schema, labels, request.make_objective, request.max_bins,
                          request.seed, pool);
  // A large table needs only some of its rows for this, but a forecast needs a long span of time.
  const bool is_small = problem.data.weighted_rows < 25'000;
  const size_t count = is_small || !labels.times.empty() ? 5 : 10;
  const Holdout holdout(problem, problem.folds(count, is_small ? count : 1, pool.caller()));
  size_t rounds = 0;
  for (const PlannedBooster& booster : boosters) rounds += booster.trial_rounds;
  pool.expect_trees(rounds * holdout.parts.size());
  Numbers mean;
  for (const PlannedBooster& booster : boosters) {
    Recipe recipe = booster.recipe;
    recipe.has_searched = true;
    const Trial trial =
        run_trial(problem, recipe, holdout, {booster.trial_rounds}, request.seed, pool.caller());
    mean.resize(trial.scores.size());
    for (size_t i = 0; i < mean.size(); ++i)
      mean[i] += trial.scores[i] / static_cast<double>(boosters.size());
  }
  return holdout.predictions(problem, mean, pool.caller());
}

}  // namespace vectorforge
