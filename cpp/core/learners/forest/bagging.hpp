#pragma once

#include "../../model/ensemble.hpp"

namespace vectorforge {

// The even draws of each tree from `population` places. Tree i depends on the seed and i, and on
// no other.
class RowSampler {
 public:
  // Reads `max_samples` and `seed`.
  RowSampler(Parameters& parameters, size_t population, bool bootstrap);

  Random stream(size_t tree) const { return seed_.derive(Purpose::tree, tree); }
  size_t count() const { return count_; }
  size_t population() const { return population_; }
  bool leaves_rows_out() const { return bootstrap_ || count_ < population_; }

  // Calls `take` for each draw. Without the bootstrap, `is_taken` says whether a place has been.
  template <class Take, class IsTaken>
  void draw(size_t tree, Take take, IsTaken is_taken) const {
    Random random = stream(tree).derive(Purpose::sampling);
    if (bootstrap_) {
      for (size_t i = 0; i < count_; ++i) take(random.below(population_));
      return;
    }
    // Floyd's algorithm, which takes one random number for each place that it draws.
    for (size_t last = population_ - count_; last < population_; ++last) {
      const size_t place = random.below(last + 1);
      take(is_taken(place) ? last : place);
    }
  }

  // The places that a tree draws, with repeats. Time and memory do not grow with the population.
  std::vector<u64> places(size_t tree) const;

 private:
  size_t population_;
  bool bootstrap_;
  size_t count_;
  Random seed_;
};

// Which rows of a table each tree of a forest is grown on.
//
// Rows are drawn evenly from those of positive weight, and a drawn row brings its weight along.
// scikit-learn's forests have two variants. With `weighted_draws`, a row's weight is its chance of
// being drawn instead. With `balanced_subsample`, the classes weigh the same in each draw.
class Bagging {
 public:
  // Reads `max_samples`, `seed` and the variants.
  Bagging(Parameters& parameters, Weights weights, size_t rows, bool bootstrap);

  Random stream(size_t tree) const { return draws_.stream(tree); }
  size_t draws() const { return draws_.count(); }
  bool leaves_rows_out() const { return draws_.leaves_rows_out(); }

  // How often each row is drawn.
  Numbers counts(size_t tree) const;
  Weights weights(size_t tree, const Target& target) const;
  // The rows of positive weight that are not drawn.
  std::vector<u32> out_of_bag(size_t tree) const;

  const Weights& row_weights() const { return weights_; }
  const RowSampler& row_draws() const { return draws_; }

 private:
  Weights weights_;
  size_t rows_;
  std::vector<u32> population_;
  RowSampler draws_;
  bool balanced_;
  Numbers cumulative_;  // of the population's weights, for weighted draws
};

}  // namespace vectorforge
