// The recipes that automatic boosting tries.
#pragma once

#include "../boosting/request.hpp"

#include "problem.hpp"

namespace vectorforge {

// The recipes to cross-validate, slowest first. Each keeps what the user has set.
std::vector<Recipe> candidate_recipes(const BoostingRequest& request,
                                      const BoostingProblem& problem, Worker& worker);

// The recipe for a table so large that only one booster is grown.
Recipe large_table_recipe(const BoostingRequest& request, const FitContext& fit, Worker& worker);

// The recipes for the spread of a prediction interval, which is noisy and smooth.
std::vector<Recipe> spread_recipes(const BoostingProblem& problem, Worker& worker);

}  // namespace vectorforge
