// The predictions of a tree model as a Program. It follows Combination::combine step by step.
#pragma once

#include "../model/model.hpp"
#include "formulas.hpp"

namespace vectorforge {

// Adds the steps and the outputs, and an input for any offset.
void translate_trees(const Model& model, const ExportedColumns& columns, Program& program);

}  // namespace vectorforge
