// A scorecard: an additive model of two classes, cut down to whole points for a few intervals.
#pragma once

#include "../model/model.hpp"
#include "term_fit.hpp"
#include "term_tree.hpp"

namespace vectorforge {

// Adds what a scorecard will need to know of the held-out rows to the results "card.*". `ensemble`
// has the trees of the terms.
void measure_card(const TermFit& fit, const TermTreeSettings& settings, const Ensemble& ensemble,
                  const BoostingProblem& problem, Worker& worker, Record& results);

// An additive model of numbers, which predicts the points. The arguments are `points`, `odds`,
// `double` and `good`.
Model make_scorecard(const Model& model, const Record& arguments);

}  // namespace vectorforge
