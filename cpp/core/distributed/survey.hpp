// What a fit must know of a whole table, found one partition at a time.
#pragma once

#include "../data/labels.hpp"
#include "../data/schema.hpp"

namespace vectorforge {

// The schema of the table that has the rows of both.
Schema merge_schemas(Schema a, const Schema& b);

// A few rows that stand for a partition's y and weights. They have every class, and the extremes
// of y and of each class's weights, so that the checks of a fit give on them what they give on all.
struct Representatives {
  std::vector<u32> rows;
  Numbers counts;  // for each class, at one of its rows: how many have a positive weight
};

// Checks y and the weights, and reads the parameter `mode`.
Representatives find_representatives(Examples partition, const Record& parameters);

}  // namespace vectorforge
