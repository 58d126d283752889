// Running a learner on derived features. A local fit and a cluster share this.
#pragma once

#include "../boosting/derived_tables.hpp"
#include "learner.hpp"

namespace vectorforge {

// Derives the features that the parameters ask for, and fits the learner and its fallbacks.
Ensemble fit_on_features(const Learner& learner, FitContext& fit);

// The same for features that have been derived already. It does not read `fit.table`.
Ensemble fit_on_features(const Learner& learner, FitContext& fit, const DerivedTables& tables);

}  // namespace vectorforge
