#include "trial.hpp"

#include <deque>

namespace vectorforge {

// Stumps give way to deeper trees once they have stopped making this much progress.
static constexpr StoppingRule kEndOfStumps{10, 0.01, 0, true};

Trial run_trial(BoostingProblem& problem, const Recipe& recipe, const Holdout& holdout,
                TrialLimits limits, Random random, Worker& worker) {
  const Objective& objective = *problem.objective;
  const size_t folds = holdout.parts.size();
  std::deque<Stepper> boosters;
  ScoredRows held = holdout.start(problem);
  // The mean of all rows would tell a fold that goes forward in time where y is heading.
  const bool starts_afresh = !problem.labels.times.empty() && !holdout.is_validation();
  for (size_t k = 0; k < folds; ++k) {
    boosters.emplace_back(problem.data_for(recipe, k), holdout.parts[k],
                          starts_afresh ? Numbers{} : problem.initial_scores,
                          random.derive(Purpose::folds, k), /*is_alone=*/false, worker);
    if (starts_afresh) holdout.update(k, boosters[k], {}, objective, held, worker);
  }
  Trial trial{recipe, 0, {}, held.scores};
  if (folds == 0) return trial;

  History history(objective, problem.metric);
  const auto record_loss = [&] {
    update_predictions(objective, held, worker);
    history.add_validation(held, holdout.weights, worker);
  };
  const auto grow = [&](size_t round) {
    const BoosterOptions options = trial.recipe.at(round - 1);
    worker.pool.for_each(worker, folds, [&](Worker& helper, size_t k) {
      const std::vector<FlatTree> trees = boosters[k].grow(options, recipe.row_share, helper);
      holdout.update(k, boosters[k], trees, objective, held, helper);
    });
    record_loss();
  };
  limits.stopping.loss_breaks_ties = true;
  EarlyStopping stopping(limits.stopping, 0), stumps(kEndOfStumps, 0);
  const auto observe = [&](size_t round) {
    if (problem.shows_losses) history.show(worker.pool);
    if (stopping.best() == round) trial.scores = held.scores;
    if (round > trial.recipe.stumps || limits.stopping.patience == kUnlimited) return true;
    stopping.restart(round), stumps.record(history, round);
    if (stumps.is_over(round)) trial.recipe.stumps = round;
    return true;
  };

  record_loss();
  const size_t rounds = run_rounds(limits.rounds, grow, history, stopping, observe);
  worker.pool.finish_trees((limits.rounds - rounds) * folds * problem.outputs());
  trial.rounds = stopping.best(), trial.evaluations = history.validation;
  return trial;
}

}  // namespace vectorforge
