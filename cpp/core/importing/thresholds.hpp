// Other libraries' tests of a number, as our `x <= threshold` on a double.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// How a library compares. It is read from three flags of an import's arrays.
class Comparison {
 public:
  explicit Comparison(const Record& arrays);

  // The greatest double that the library sends left of that threshold.
  double last_on_the_left(double threshold) const;

 private:
  bool is_strict_;    // `strict`: it tests x < threshold
  bool is_narrow_;    // `float32`: it first rounds x to single precision
  bool zeroes_tiny_;  // `tiny_is_zero`: it reads a number within 1e-35 of 0 as 0, as LightGBM does
};

}  // namespace vectorforge
