// Growing the chosen boosters on all rows, and averaging them into one ordinary model.
#pragma once

#include "choice.hpp"

namespace vectorforge {

// The significant bits of the gains in an automatic model, which only importance and `splits()`
// show.
inline constexpr int kGainBits = 8;

// A round of the result is one round of one booster, divided by the number of boosters. They take
// turns at the pace that makes them finish together, so the first rounds are an earlier stage of
// the whole. With a validation set, the rounds after its least error are dropped.
Ensemble grow_boosters(BoostingProblem& problem, const Choice& choice, ValidationSet* validation,
                       History& history, Worker& worker);

}  // namespace vectorforge
