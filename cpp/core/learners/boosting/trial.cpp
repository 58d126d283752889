#include "trial.hpp"

namespace vectorforge {

namespace {

// Whether the last `rounds` rounds lowered the loss by no more than that share of it.
bool has_stalled(const Numbers& losses, size_t rounds, double tolerance) {
  return losses.size() > rounds &&
         losses.back() >= losses[losses.size() - 1 - rounds] * (1 - tolerance);
}

}  // namespace

Trial run_trial(BoostingProblem& problem, const Recipe& recipe, const Holdout& holdout,
                TrialLimits limits, Random random, Worker& worker) {
  const Objective& objective = *problem.objective;
  const size_t folds = holdout.parts.size();
  std::deque<FoldBooster> boosters;
  for (size_t k = 0; k < folds; ++k)
    boosters.emplace_back(problem, holdout.parts[k], random.derive(Purpose::folds, k), worker);
  ScoredRows held = holdout.start(problem);
  Trial trial{recipe, 0, {}, held.scores};
  if (folds == 0) return trial;

  History history;
  const Numbers& losses = history.validation;
  history.add_validation(holdout.loss(objective, held, worker));
  size_t round = 0;
  while (round < limits.rounds) {
    const BoosterOptions options = trial.recipe.at(round++);
    worker.pool.for_each(worker, folds, [&](Worker& helper, size_t k) {
      const std::vector<FlatTree> trees = boosters[k].grow_round(options, recipe.row_share, helper);
      holdout.update(k, boosters[k], trees, objective, held, helper);
    });
    history.add_validation(holdout.loss(objective, held, worker));
    const bool is_best = limits.patience == kUnlimited ? round == limits.rounds
                                                       : losses.back() < losses[trial.rounds];
    if (is_best) trial.rounds = round, trial.scores = held.scores;

    size_t& stumps = trial.recipe.stumps;
    if (round < stumps && has_stalled(losses, 10, 0.01)) stumps = round;
    if (round > stumps && round - stumps >= limits.patience &&
        has_stalled(losses, limits.patience, limits.tolerance))
      break;
  }
  worker.pool.finish_trees((limits.rounds - round) * folds * problem.outputs());
  trial.losses = losses;
  return trial;
}

}  // namespace vectorforge
