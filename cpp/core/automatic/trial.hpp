// Cross-validating one recipe: a booster for each fold, all in step.
#pragma once

#include "../boosting/boosted_model.hpp"
#include "../boosting/history.hpp"
#include "holdout.hpp"

namespace vectorforge {

struct TrialLimits {
  size_t rounds;
  // A trial ends once this many rounds have lowered the held-out error by less than `tolerance` of
  // it, and keeps its best round. With kUnlimited, it keeps the last.
  size_t patience = kUnlimited;
  double tolerance = 0;
};

struct Trial {
  Recipe recipe;  // with no more stumps than helped
  size_t rounds = 0;
  std::vector<Evaluation> evaluations;  // on the held-out rows, after each round from 0
  Numbers scores;                       // of the held-out rows, after `rounds` rounds
};

Trial run_trial(BoostingProblem& problem, const Recipe& recipe, const Holdout& holdout,
                TrialLimits limits, Random random, Worker& worker);

}  // namespace vectorforge
