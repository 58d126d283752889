// A booster's predictions for a series of tables that differ in only a few features.
#pragma once

#include "prediction.hpp"

namespace vectorforge {

// A table of the series, and where its predictions go.
struct Variant {
  GridReader reader;
  Matrix out;
};

// From one table to the next, it goes through only the trees in which some test has changed, and
// updates only the rows that change their leaf. The results are those of `predict` but for
// rounding. It returns false, having done nothing, unless the ensemble is a ScoreSum that compiles
// and has no extreme leaves.
bool rescore(const Ensemble& ensemble, const std::vector<Variant>& series,
             const std::vector<u32>& changing_features, size_t rows, Output output, Worker& worker);

}  // namespace vectorforge
