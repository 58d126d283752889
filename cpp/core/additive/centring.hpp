// Makes an additive model's terms unique, without changing any score.
#pragma once

#include "term_booster.hpp"

namespace vectorforge {

// The training rows of a term's cells.
struct CellTotals {
  CellTotals(const TermShape& term, const Weights& weights, size_t count);

  Numbers rows, weights;
};

// Moves what one feature explains by itself out of each pair and into that feature's own term
// (Lengerich et al. 2020), and then each term's mean into the starting score.
void centre_terms(const std::deque<TermShape>& terms, const std::vector<CellTotals>& totals,
                  TermValues& values);

}  // namespace vectorforge
