// What the Poisson criterion shares with the Poisson objective of boosting.
#pragma once

#include "../data/target.hpp"

namespace vectorforge {

// A prediction of zero counts as a tiny one, so that the result is finite.
double half_poisson_deviance(double target, double prediction);

// Refuses a negative y.
void check_counts(const Target& target);

// Also refuses a y that is all zero, whose logarithm no model can predict.
void check_training_counts(const Target& target);

}  // namespace vectorforge
