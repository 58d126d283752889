#pragma once

#include "../data/schema.hpp"
#include "../data/target.hpp"

namespace vectorforge {

enum class Criterion { gini, entropy, squared_error, absolute_error, quantile, poisson };

// The names that users give, in the order of the enumeration.
const Texts& criterion_names();

// How numeric features are searched. All find the same splits; VECTORFORGE_SEARCH forces one so
// that tests can show it.
enum class Strategy { automatic, sort, histogram };

// What a tree minimises, and the unit that its losses are kept in.
struct Loss {
  Criterion criterion = Criterion::squared_error;
  double quantile = 0.5;
  // Targets are divided by 2^target_exponent before a loss is taken, so that squares of 1e300 and
  // 1e-300 stay in range. It is 0 for ordinary data.
  int target_exponent = 0;

  // The user's loss is a stored loss times 2^exponent().
  int exponent() const {
    return criterion == Criterion::squared_error ? 2 * target_exponent : target_exponent;
  }
  bool predicts_quantile() const {
    return criterion == Criterion::absolute_error || criterion == Criterion::quantile;
  }
  // The loss of one prediction of a number, in stored units.
  double of(double target, double prediction) const;
};

struct TreeOptions {
  Loss loss;
  size_t max_depth = kUnlimited;
  size_t min_samples_split = 2;
  size_t min_samples_leaf = 1;
  size_t max_leaf_nodes = kUnlimited;
  double min_weight_fraction_leaf = 0;
  double min_impurity_decrease = 0;
  Numbers monotonic;  // -1, 0 or 1 for each feature, or empty
  bool observed_threshold = false;
  bool random_cuts = false;
  // Features are tried in a seeded order, `mtry` at a time, or else all of them in column order.
  bool draws_features = false;
  size_t mtry = 0;
  Strategy strategy = Strategy::automatic;

  bool may_split(size_t rows, size_t depth) const {
    return depth < max_depth && rows >= min_samples_split && rows / 2 >= min_samples_leaf;
  }
  double monotonic_sign(size_t feature) const { return monotonic.empty() ? 0 : monotonic[feature]; }
};

// Reads all that trees and forests have in common. `mtry` is left to them.
TreeOptions read_tree_options(Parameters& parameters, const Schema& schema, const Target& target);

// Reads the limits on a tree's size and shape, which boosted trees have too.
TreeOptions read_shape_options(Parameters& parameters, const Schema& schema, const Target& target);

// Reads the parameter `quantile` if the criterion needs it, and checks y against the criterion.
Loss read_loss(Criterion criterion, Parameters& parameters, const Target& target);

size_t read_mtry(Parameters& parameters, size_t features);

}  // namespace vectorforge
