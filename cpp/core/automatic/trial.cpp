#include "trial.hpp"

namespace vectorforge {

namespace {

// Whether the last `rounds` rounds lowered the error by no more than that share of it. A metric
// such as accuracy can stand still while the model improves, and the loss then decides.
bool has_stalled(const History& history, size_t rounds, double tolerance) {
  const size_t now = history.validation.size() - 1, then = now - rounds;
  if (now < rounds) return false;
  if (history.error(now) != history.error(then))
    return history.error(now) >= history.error(then) * (1 - tolerance);
  return history.validation[now].loss >= history.validation[then].loss * (1 - tolerance);
}

bool is_better(const History& history, size_t round, size_t best) {
  return std::pair(history.error(round), history.validation[round].loss) <
         std::pair(history.error(best), history.validation[best].loss);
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

  History history(objective, problem.metric);
  const auto evaluate = [&] {
    update_predictions(objective, held, worker);
    history.add_validation(held, holdout.weights, worker);
    if (problem.shows_losses) history.show(worker.pool);
  };
  evaluate();
  size_t round = 0;
  while (round < limits.rounds) {
    const BoosterOptions options = trial.recipe.at(round++);
    worker.pool.for_each(worker, folds, [&](Worker& helper, size_t k) {
      const std::vector<FlatTree> trees = boosters[k].grow_round(options, recipe.row_share, helper);
      holdout.update(k, boosters[k], trees, objective, held, helper);
    });
    evaluate();
    const bool is_best = limits.patience == kUnlimited ? round == limits.rounds
                                                       : is_better(history, round, trial.rounds);
    if (is_best) trial.rounds = round, trial.scores = held.scores;

    size_t& stumps = trial.recipe.stumps;
    if (round < stumps && has_stalled(history, 10, 0.01)) stumps = round;
    if (round > stumps && round - stumps >= limits.patience &&
        has_stalled(history, limits.patience, limits.tolerance))
      break;
  }
  worker.pool.finish_trees((limits.rounds - round) * folds * problem.outputs());
  trial.evaluations = history.validation;
  return trial;
}

}  // namespace vectorforge
