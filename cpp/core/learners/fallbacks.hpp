// Learning what to predict for a label that the fit has not seen.
//
// A column such as a customer's id can take over effects that other columns would have had. The
// trees then have no good answer for a new customer, whichever child they send one to. So the
// learner is fitted again without that column, with its labels as the groups, for such rows alone.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// The columns of many categories that the trees rely on enough to need a fallback, most first.
// The schema is the one that the trees were grown on, which may have derived `features`.
std::vector<u32> fallback_columns(const Ensemble& ensemble, const Schema& schema,
                                  const FeatureMap& features = {});

// The parameters of a fallback, given the model's trees and parameters, and the rows of positive
// weight in its table.
Parameters fallback_parameters(const Ensemble& ensemble, Parameters parameters, size_t rows);

// The schema in which that column has no values.
Schema without_column(Schema schema, u32 column);

// Adds the results "holdout.", for printing. A fit without them held its rows out at random, if at
// all, but older boosters do not say whether they had a validation set.
void note_holdout(const Labels& labels, bool has_validation, Record& results);

// Runs the learner's fit, and those of any fallbacks. It also notes how rows were held out.
Ensemble fit_with_fallbacks(const Learner& learner, FitContext& fit);

}  // namespace vectorforge
