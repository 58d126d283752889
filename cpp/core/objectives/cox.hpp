// What a fitted Cox model needs of its objective.
#pragma once

#include "objective.hpp"

namespace vectorforge {

// Breslow's estimate of the baseline cumulative hazard at each row's time, given the rows'
// predictions, which are their relative risks.
Numbers baseline_hazards(const ScoredRows& rows, const Weights& weights);

}  // namespace vectorforge
