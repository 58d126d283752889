#include "choice.hpp"

#include "evidence.hpp"

namespace vectorforge {

namespace {

// A booster on all rows can use this many times the rounds of one on most of them.
constexpr double kMoreRows = 1.2;

// Adds, again and again, the trial with which the mean has the least held-out loss (Caruana et al.
// 2004). A trial may be picked more than once. Leaves the scores of the mean in `held`.
std::vector<const Trial*> pick_trials(const std::vector<Trial>& trials, size_t count,
                                      const Holdout& holdout, const Objective& objective,
                                      ScoredRows& held, Worker& worker) {
  std::vector<const Trial*> picked;
  Numbers mean = held.scores;
  const auto include = [&](const Trial& trial) {
    const double share = 1 / static_cast<double>(picked.size() + 1);
    for (size_t i = 0; i < mean.size(); ++i)
      held.scores[i] = mean[i] + (trial.scores[i] - mean[i]) * share;
  };
  while (picked.size() < count) {
    const Trial* best = &trials.front();
    double least = kInfinity;
    for (const Trial& trial : trials) {
      include(trial);
      if (const double loss = holdout.loss(objective, held, worker); loss < least)
        least = loss, best = &trial;
    }
    include(*best);
    mean = held.scores;
    picked.push_back(best);
  }
  return picked;
}

Numbers quantile_shifts(const ScoredRows& held, const Weights& weights, const Objective& objective,
                        Worker& worker) {
  Numbers shifts(objective.outputs());
  const std::vector<u32> rows = weighted_rows(weights, held.count);
  WeightedValues residuals;
  for (size_t k = 0; k < objective.quantiles().size(); ++k) {
    weigh_values({rows.data(), rows.size()}, weights, residuals,
                 [&](u32 row) { return objective.residual(held, row, k); });
    shifts[k] = objective.refit_leaf(residuals, k, worker);
  }
  return shifts;
}

size_t scaled_up(size_t count, double factor) {
  return static_cast<size_t>(std::ceil(static_cast<double>(count) * factor));
}

}  // namespace

size_t Effort::most_trees(size_t recipes, size_t folds) const {
  return limits.rounds * recipes * folds +
         boosters * scaled_up(limits.rounds, kMoreRows * slowdown);
}

BoosterOptions PlannedBooster::at(size_t round) const {
  BoosterOptions options = recipe.at(trial_round(round));
  options.learning_rate /= slowdown;
  return options;
}

Choice choose_boosters(BoostingProblem& problem, std::vector<Trial> trials, const Holdout& holdout,
                       const Effort& effort, Worker& worker) {
  const Objective& objective = *problem.objective;
  if (holdout.parts.empty())
    return {{{trials.front().recipe, 0, 0, 1, {}}}, {}, Numbers(problem.outputs())};
  worker.pool.for_each(worker, trials.size(), [&](Worker& helper, size_t i) {
    if (trials[i].scores.empty())
      trials[i] = run_trial(problem, trials[i].recipe, holdout, effort.limits,
                            trial_seed(problem, i), helper);
  });

  ScoredRows held = holdout.start(problem), start = held;
  // The constant is fitted to the held-out rows, since a validation set's y may have drifted.
  set_scores(objective, start, objective.initial_scores(start, holdout.weights, worker));
  update_predictions(objective, start, worker);
  objective.couple(start, holdout.weights, worker);
  const auto picked = pick_trials(trials, effort.boosters, holdout, objective, held, worker);

  // A few heavy rows can hide a pattern that the others show clearly.
  Weights equal = holdout.weights;
  for (double& weight : equal.values) weight = weight > 0;
  const double trust =
      std::max(trust_in(held.scores, start, holdout.weights, holdout.related, objective),
               trust_in(held.scores, start, equal, holdout.related, objective));
  const double stretch = effort.slowdown * (holdout.is_validation() ? 1 : kMoreRows);
  Choice choice;
  for (const Trial* trial : picked) {
    const size_t rounds = scaled_up(trial->rounds, trust);
    choice.boosters.push_back(
        {trial->recipe, scaled_up(rounds, stretch), rounds, effort.slowdown, trial->evaluations});
  }
  if (trust == 0) set_scores(objective, held, problem.initial_scores);
  choice.shifts = trust == 0 || holdout.is_validation()
                      ? Numbers(problem.outputs())
                      : quantile_shifts(held, holdout.weights, objective, worker);
  choice.scores = std::move(held.scores);
  return choice;
}

}  // namespace vectorforge
