// Prediction intervals, from the IntervalModel of a forest or a booster.
#pragma once

#include "../support/matrix.hpp"
#include "model.hpp"

namespace vectorforge {

// The columns that the model of the spread reads.
Schema spread_schema(Schema schema);

// Writes a lower and an upper bound for each row. The table must be bound to the model's schema.
void predict_interval(const Model& model, Table table, double coverage, const Runtime& runtime,
                      Matrix out);

}  // namespace vectorforge
