// Whether held-out scores are better than luck would make them.
#pragma once

#include "holdout.hpp"

namespace vectorforge {

// How far the held-out scores are better than luck, from 0 to 1. Scores that predict y correlate
// with the gradients of the constant model, `start`. This is the James-Stein shrinkage factor for
// the t statistic of that correlation.
double trust_in(const Numbers& scores, const ScoredRows& start, const Weights& weights,
                const Numbers& related, const Objective& objective);

// The t statistic of how much lower the held-out loss is at `scores` than at `others`.
double advantage(const Numbers& scores, const Numbers& others, const BoostingProblem& problem,
                 const Holdout& holdout, Worker& worker);

}  // namespace vectorforge
