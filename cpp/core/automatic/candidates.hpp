// The recipes that automatic boosting tries.
#pragma once

#include "../boosting/request.hpp"
#include "trial.hpp"

namespace vectorforge {

// The recipes to cross-validate, slowest first. Each keeps what the user has set.
std::vector<Trial> candidate_trials(const BoostingRequest& request, const BoostingProblem& problem,
                                    size_t features, Worker& worker);

// The recipe for a table so large that only one booster is grown.
Recipe large_table_recipe(const BoostingRequest& request, const FitContext& fit, Worker& worker);

// The recipes for the spread of a prediction interval, which is noisy and smooth.
std::vector<Trial> spread_trials(const BoostingProblem& problem, Worker& worker);

}  // namespace vectorforge
