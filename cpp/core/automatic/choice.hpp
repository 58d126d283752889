// Choosing the boosters to average, from the trials of several recipes.
#pragma once

#include "trial.hpp"

namespace vectorforge {

struct Effort {
  TrialLimits limits;
  size_t boosters;  // how many are averaged
  double slowdown;  // final rounds for each round of a trial, with the rate divided by it

  // The most trees that choosing and growing can take, for each output.
  size_t most_trees(size_t recipes, size_t folds) const;
};

// A booster to grow on all rows. Its rounds cover the first `trial_rounds` of its recipe.
struct PlannedBooster {
  Recipe recipe;
  size_t rounds, trial_rounds;
  double slowdown;
  std::vector<Evaluation> trial_evaluations;

  size_t trial_round(size_t round) const { return rounds ? round * trial_rounds / rounds : 0; }
  BoosterOptions at(size_t round) const;
};

struct Choice {
  std::vector<PlannedBooster> boosters;
  Numbers scores;  // of the held-out rows, from the mean of the boosters' trials
  // What to add to each quantile so that it has its share of the cross-validated rows below it. It
  // is 0 for any other loss, and with a validation set.
  Numbers shifts;
};

inline Random trial_seed(const BoostingProblem& problem, size_t position) {
  return problem.seed.derive(Purpose::folds, position + 1);
}

// It first runs the trials that have only a recipe.
Choice choose_boosters(BoostingProblem& problem, std::vector<Trial> trials, const Holdout& holdout,
                       const Effort& effort, Worker& worker);

}  // namespace vectorforge
