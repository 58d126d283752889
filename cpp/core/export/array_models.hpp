// Scalers, encoders, PCA and the linear models as a Program.
#pragma once

#include "../baselines/stored.hpp"
#include "formulas.hpp"

namespace vectorforge {

// Returns a transformer's columns, whose names are empty where `transform` gives none. A predictor
// adds the program's outputs, and returns no columns.
ExportedColumns translate_arrays(const Record& model, const ExportedColumns& columns,
                                 Program& program);

}  // namespace vectorforge
