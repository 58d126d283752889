// The parameter table of each array model, which is any model that is not made of trees.
#pragma once

#include "../support/parameters.hpp"
#include "stored.hpp"

namespace vectorforge {

const ParameterTable& array_parameters(ArrayType type);

// Checks the parameters that shape a model of that type, and returns them as its file stores them.
Record checked_parameters(ArrayType type, const Record& given);

}  // namespace vectorforge
