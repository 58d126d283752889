// Fitting prediction intervals by normalised conformal prediction (Lei et al. 2018).
#pragma once

#include "learner.hpp"

namespace vectorforge {

Parameter intervals_parameter();

// Reads `intervals`, which is stored only if it is on.
bool read_intervals(Parameters& parameters, const Labels& labels);

// Refuses an option that needs one plain number for each row, if the labels are anything else.
void require_plain_numbers(const Labels& labels, const std::string& option);

// `unseen` has each row's prediction by trees that did not see it, or NaN if there is none. A small
// booster learns how the size of their errors depends on the row.
IntervalModel fit_intervals(FitContext& fit, const Numbers& unseen, ThreadPool& pool);

}  // namespace vectorforge
