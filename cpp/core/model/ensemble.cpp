#include "ensemble.hpp"

namespace vectorforge {

size_t read_tree_count(Parameters& parameters) {
  const size_t count = parameters.count("ntrees", 1);
  if (count > kMaxTrees) parameters.reject("ntrees", "at most " + std::to_string(kMaxTrees));
  return count;
}

double read_learning_rate(Parameters& parameters) {
  return parameters.number("learning_rate", 1e-12, 1000);
}

Random read_seed(Parameters& parameters) { return Random(parameters.count("seed", 0)); }

Random read_optional_draws(Parameters& parameters, TreeOptions& options, bool needs_seed) {
  const size_t features = options.mtry;
  if (parameters.has("mtry")) options.mtry = read_mtry(parameters, features);
  options.draws_features = options.mtry < features;
  Parameters unused = parameters;
  return read_seed(needs_seed || options.draws_features || options.random_cuts ? parameters
                                                                               : unused);
}

}  // namespace vectorforge
