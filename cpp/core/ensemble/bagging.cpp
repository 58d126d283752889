#include "bagging.hpp"

namespace vectorforge {

namespace {

size_t read_draws(Parameters& parameters, size_t population, bool bootstrap) {
  if (!parameters.has("max_samples")) return population;
  const double given = parameters.number("max_samples", 0, kMaxRows);
  if (given == 0 || (given > 1 && given != std::floor(given))) {
    parameters.reject("max_samples", "a fraction above 0 and up to 1, or a whole number of rows");
  }
  const double rows = static_cast<double>(population);
  if (!bootstrap && given > rows) {
    parameters.reject("max_samples", "at most the " + std::to_string(population) +
                                         " rows that there are, without the bootstrap");
  }
  return static_cast<size_t>(given > 1 ? given : std::max(1.0, std::floor(given * rows + 1e-6)));
}

}  // namespace

Bagging::Bagging(Parameters& parameters, Weights weights, size_t rows)
    : weights_(std::move(weights)),
      rows_(rows),
      population_(weighted_rows(weights_, rows)),
      bootstrap_(parameters.flag("bootstrap")),
      draws_(read_draws(parameters, population_.size(), bootstrap_)),
      seed_(read_seed(parameters)) {}

Numbers Bagging::counts(size_t tree) const {
  Numbers counts(rows_);
  Random random = stream(tree).derive(Purpose::sampling);
  const size_t size = population_.size();
  if (bootstrap_) {
    for (size_t draw = 0; draw < draws_; ++draw) counts[population_[random.below(size)]] += 1;
    return counts;
  }
  // Floyd's algorithm, which takes one random number for each row that it draws.
  for (size_t last = size - draws_; last < size; ++last) {
    const u32 row = population_[random.below(last + 1)];
    counts[counts[row] > 0 ? population_[last] : row] = 1;
  }
  return counts;
}

Weights Bagging::weights(size_t tree) const {
  if (!leaves_rows_out()) return weights_;
  Numbers drawn = counts(tree);
  if (weights_.values.empty()) return {std::move(drawn), true, weights_.exponent};
  for (size_t row = 0; row < rows_; ++row) drawn[row] *= weights_[row];
  Weights result = Weights::from(std::move(drawn));
  result.exponent += weights_.exponent;
  return result;
}

std::vector<u32> Bagging::out_of_bag(size_t tree) const {
  const Numbers drawn = counts(tree);
  std::vector<u32> rows;
  std::copy_if(population_.begin(), population_.end(), std::back_inserter(rows),
               [&](u32 row) { return drawn[row] == 0; });
  return rows;
}

}  // namespace vectorforge
