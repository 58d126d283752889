// Adding rounds to a booster that was fitted before, on the same rows or on new ones.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../objectives/objective.hpp"

namespace vectorforge {

// The earlier model as a booster holds it: in the objective's unit, for the log-odds of class 1,
// and with the categories numbered as in this fit.
struct EarlierRounds {
  Numbers initial_scores;
  std::vector<std::vector<FlatTree>> rounds;  // none without a warm start
};

// Checks that the earlier model, if there is one, can be extended to `rounds` rounds.
EarlierRounds earlier_rounds(const FitContext& fit, const Objective& objective, size_t rounds);

[[noreturn]] void refuse_warm_start(const std::string& reason);

// Turns the log-odds of one class into those of the other. Subtracting from 0 never gives -0.
void negate_scores(Ensemble& ensemble);

}  // namespace vectorforge
