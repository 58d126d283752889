// The train/test split.
#pragma once

#include "../support/parameters.hpp"

namespace vectorforge {

// The rows in a random order. The first `training` of them are the training set.
struct RowSplit {
  std::vector<size_t> order;
  size_t training;
};

// The order is that of R's set.seed(seed); sample(rows). Reads `test_size` and `seed`.
RowSplit split_rows(size_t rows, const Record& arguments);

}  // namespace vectorforge
