// The probability of lasting beyond given times.
#pragma once

#include "prediction.hpp"

namespace vectorforge {

// Whether it is a survival tree or forest whose values are log hazard ratios. Those that release
// 0.2.0 stored have mean log-rank scores.
inline bool has_log_risks(const Ensemble& ensemble) {
  return ensemble.leaves_have_curves() && ensemble.criterion->stores_split_values();
}

// For a tree, it is the Kaplan-Meier curve of the row's leaf. A forest pools the rows of the row's
// leaves, with each tree weighing the same, and takes their curve. Averaging the leaves' own curves
// would overstate survival, since a leaf of a few censored rows never falls.
//
// The exact curve costs a step for each pooled row. So a forest with log risks divides time into
// short spans, and keeps a censored row at risk to the end of its span.
//
// With `uses`, a row pools only the trees for which uses(tree, row), and has NaN if there are none.
void predict_pooled_curves(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                           const Numbers& times, const Runtime& runtime, Matrix out,
                           const std::function<bool(size_t, size_t)>& uses = {});

// For a Cox model, given each row's relative risk.
void predict_cox_curves(const Outcome& outcome, const Numbers& risks, const Numbers& times,
                        Matrix out);

// For each node of a survival tree, the first time at which its curve is at most a half, or NaN.
Numbers median_times(const FlatTree& tree, const Outcome& outcome);

}  // namespace vectorforge
