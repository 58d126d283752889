// What counts as one independent observation, when a single tree tests many categories.
//
// Whole weights must give the tree that repeating the rows gives, and neither may make an id look
// like a category of several rows. So identical rows are one observation, with their total weight.
// But where the columns are so coarse that rows are often identical by chance, every copy counts.
#pragma once

#include "training_set.hpp"
#include "weights.hpp"

namespace vectorforge {

struct Observation {
  i64 weight;  // of each observation that the row is part of
  i64 count;   // how many observations to count for this row
};

using Observations = std::vector<Observation>;  // one for each row of the table

// Null if each row can be taken for one observation. A class weight never stands for copies.
std::shared_ptr<const Observations> find_observations(const TrainingSet& data,
                                                      const Weights& weights,
                                                      bool has_class_weights, Worker& worker);

}  // namespace vectorforge
