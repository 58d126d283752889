// The array that the core writes its results to.
#pragma once

#include "basics.hpp"

namespace vectorforge {

// A view of a host's result array, which is row-major in Python and column-major in R.
struct Matrix {
  double* data;
  size_t row_step, column_step;

  double& operator()(size_t row, size_t column) const {
    return data[row * row_step + column * column_step];
  }
  Matrix from_row(size_t row) const { return {data + row * row_step, row_step, column_step}; }
};

}  // namespace vectorforge
