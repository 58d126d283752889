// Which rows each tree of a forest is grown on.
#pragma once

#include "../data/weights.hpp"
#include "../support/parameters.hpp"
#include "../support/random.hpp"

#include "groups.hpp"

namespace vectorforge {

Parameter max_samples_parameter();

// Draws indices below `population`, each with the same chance. Tree i's draws depend only on the
// seed and i.
class RowSampler {
 public:
  // Reads `max_samples` and `seed`. If an index stands for a group or for a row with its copies,
  // `rows` is the number of the user's rows, of which a count for `max_samples` is a share.
  RowSampler(Parameters& parameters, size_t population, bool bootstrap, size_t rows = 0);

  Random stream(size_t tree) const { return seed_.derive(Purpose::tree, tree); }
  size_t count() const { return count_; }
  size_t population() const { return population_; }
  bool leaves_rows_out() const { return bootstrap_ || count_ < population_; }

  // Calls take(index) for each draw. Without the bootstrap, is_taken(index) must say whether that
  // index has been drawn already.
  template <class Take, class IsTaken>
  void draw(size_t tree, Take take, IsTaken is_taken) const {
    Random random = stream(tree).derive(Purpose::sampling);
    if (bootstrap_) {
      for (size_t i = 0; i < count_; ++i) take(random.below(population_));
      return;
    }
    // Floyd's algorithm, which takes one random number for each index that it draws.
    for (size_t last = population_ - count_; last < population_; ++last) {
      const size_t index = random.below(last + 1);
      take(is_taken(index) ? last : index);
    }
  }

  // The indices that a tree draws, with repeats. Time and memory do not grow with the population.
  std::vector<u64> indices(size_t tree) const;

 private:
  size_t population_;
  bool bootstrap_;
  size_t count_;
  Random seed_;
};

// Two other ways to draw, which scikit-learn's forests have and only the drop-in classes ask for.
struct BaggingVariants {
  static ParameterTable parameter_rows();
  static BaggingVariants read(Parameters& parameters);

  bool balanced_subsample = false;  // the classes are reweighted to equal totals in each draw
  bool weighted_draws = false;      // a row's weight is its chance of being drawn
};

// Rows of positive weight, or whole groups of them, are drawn uniformly. A drawn row keeps its
// weight.
class Bagging {
 public:
  // Reads `max_samples` and `seed`. `groups` and `merged_copies` are those of Labels.
  Bagging(Parameters& parameters, Weights weights, size_t rows, bool bootstrap,
          BaggingVariants variants = {}, const Numbers& groups = {}, size_t merged_copies = 0);

  Random stream(size_t tree) const { return sampler_.stream(tree); }
  size_t draws() const { return sampler_.count(); }
  bool leaves_rows_out() const { return sampler_.leaves_rows_out(); }

  // How often each row is drawn.
  Numbers counts(size_t tree) const;
  // The tree's row weights, with zero for a row that it does not draw.
  Weights weights(size_t tree, const Target& target) const;
  // The rows of positive weight that are not drawn.
  std::vector<u32> out_of_bag(size_t tree) const;

  const Weights& row_weights() const { return weights_; }
  const RowSampler& sampler() const { return sampler_; }

 private:
  Weights weights_;
  size_t rows_;
  std::vector<u32> population_;
  std::optional<Groups> groups_;  // of the population
  RowSampler sampler_;
  bool balanced_;
  Numbers cumulative_;  // the running sum of the population's weights, for weighted draws
};

}  // namespace vectorforge
