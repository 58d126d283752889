// Prediction intervals, from the IntervalModel of a forest or a booster.
#pragma once

#include "../support/matrix.hpp"
#include "model.hpp"

namespace vectorforge {

// Writes a lower and an upper bound for each row. The table must hold the model's features.
void predict_interval(const Model& model, Table table, double coverage, const Runtime& runtime,
                      Matrix out);

}  // namespace vectorforge
