// Finding out whether searched features help, by trying one recipe with and without them.
#pragma once

#include "../boosting/request.hpp"
#include "choice.hpp"

namespace vectorforge {

// The trials to choose from, of which some have been run. If the searched features help, they have
// those, and otherwise they are what they would be had there been no search. It gives the problem
// its binned forms of the tables.
std::vector<Trial> probe_searched(BoostingProblem& problem, const FeatureTable& simple,
                                  const std::vector<Table>& by_fold, const BoostingRequest& request,
                                  const Holdout& holdout, TrialLimits limits, Worker& worker);

// The same question alone, for one fold of a large table's sample. `searched` has that fold's
// choice.
bool searched_features_help(const FeatureTable& simple, const FeatureTable& searched,
                            const Labels& labels, const Fold& fold, const BoostingRequest& request,
                            ThreadPool& pool);

}  // namespace vectorforge
