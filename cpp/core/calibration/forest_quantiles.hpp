// Calibrating a forest's quantiles on out-of-bag rows.
#pragma once

#include "../model/ensemble.hpp"
#include "../resampling/bagging.hpp"

namespace vectorforge {

// A leaf holds rows that differ from the one predicted, so the forest's votes spread wider than y
// does. This finds where each target falls among the votes of the trees that did not draw it, and
// returns the quantiles of those shares. `rows` has the training row of each target. With the
// `groups` of Labels, a target gets no votes from its own group.
QuantileFunction calibrate_quantiles(const KeptTargets& targets, const std::vector<u32>& rows,
                                     const Bagging& bagging, const Numbers& groups, Worker& worker);

}  // namespace vectorforge
