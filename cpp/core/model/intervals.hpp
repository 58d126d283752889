// Prediction intervals, from the IntervalModel of a forest or a booster.
#pragma once

#include "../support/matrix.hpp"
#include "model.hpp"

namespace vectorforge {

// The number that the ensemble's own trees predict for each row of a bound table.
Numbers predict_numbers(const Ensemble& ensemble, const Table& table, const Runtime& runtime);

// Writes a lower and an upper bound for each row. The table must hold the model's features.
void predict_interval(const Ensemble& ensemble, const Table& table, double coverage,
                      const Runtime& runtime, Matrix out);

}  // namespace vectorforge
