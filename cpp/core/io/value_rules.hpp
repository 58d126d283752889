// The ranges that the numbers of a tree model must lie in. Loading and fitting both apply them.
#pragma once

#include "../model/ensemble.hpp"

namespace vectorforge {

// Throws CorruptFile, with the name of the file's array, if a number is out of its range. It takes
// one pass over the nodes, and allocates nothing. read_combination checks a combination's numbers.
void check_values(const Ensemble& ensemble);

}  // namespace vectorforge
