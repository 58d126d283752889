#pragma once

#include "ensemble.hpp"

namespace vectorforge {

// Which rows each tree of a forest is grown on. Tree i depends on the seed and i, and on no other.
//
// Rows are drawn evenly from those of positive weight, and a drawn row brings its weight along.
// scikit-learn's forests have two variants. With `weighted_draws`, a row's weight is its chance of
// being drawn instead. With `balanced_subsample`, the classes weigh the same in each draw.
class Bagging {
 public:
  // Reads `max_samples`, `seed` and the variants.
  Bagging(Parameters& parameters, Weights weights, size_t rows, bool bootstrap);

  Random stream(size_t tree) const { return seed_.derive(Purpose::tree, tree); }
  size_t draws() const { return draws_; }
  bool leaves_rows_out() const { return bootstrap_ || draws_ < population_.size(); }

  // How often each row is drawn.
  Numbers counts(size_t tree) const;
  Weights weights(size_t tree, const Target& target) const;
  // The rows of positive weight that are not drawn.
  std::vector<u32> out_of_bag(size_t tree) const;

  const Weights& row_weights() const { return weights_; }

 private:
  Weights weights_;
  size_t rows_;
  std::vector<u32> population_;
  bool bootstrap_;
  size_t draws_;
  Random seed_;
  bool balanced_;
  Numbers cumulative_;  // of the population's weights, for weighted draws
};

}  // namespace vectorforge
