// What counts as one independent observation, when a single tree tests many categories.
//
// Whole weights must give the tree that repeating the rows gives, and neither may make an id look
// like a category of several rows. So copies of a row are one observation, with their total weight.
// Where rows are the same by chance, every repeat is an observation.
#pragma once

#include "../support/basics.hpp"

#include <vector>

namespace vectorforge {

struct Observation {
  double weight;  // of each observation that the row is part of
  i64 count;      // how many observations to count for this row
};
using Observations = std::vector<Observation>;  // one for each row of the table

}  // namespace vectorforge
