// What a fit of two classes records of its held-out rows, for a scorecard to be made later.
#pragma once

#include "../model/model.hpp"
#include "term_fit.hpp"
#include "term_tree.hpp"

namespace vectorforge {

// Adds the results "card.*". `ensemble` has the trees of the terms.
void measure_card(const TermFit& fit, const TermTreeSettings& settings, const Ensemble& ensemble,
                  const BoostingProblem& problem, Worker& worker, Record& results);

}  // namespace vectorforge
