// Cross-validating one recipe: a booster for each fold, all in step.
#pragma once

#include "../boosting/recipe.hpp"
#include "../boosting/rounds.hpp"
#include "holdout.hpp"

namespace vectorforge {

struct TrialLimits {
  size_t rounds;
  StoppingRule stopping{};
};

struct Trial {
  Recipe recipe;  // with no more stumps than helped
  size_t rounds = 0;
  std::vector<Evaluation> evaluations{};  // on the held-out rows, after each round from 0
  Numbers scores{};                       // of the held-out rows, after `rounds` rounds
};

Trial run_trial(BoostingProblem& problem, const Recipe& recipe, const Holdout& holdout,
                TrialLimits limits, Random random, Worker& worker);

}  // namespace vectorforge
