#pragma once

#include "../support/kernels/kernels.hpp"

namespace vectorforge {

// What turns boosting's summed scores into predictions.
enum class Link { identity, log, logit, softmax };

// Replaces the scores of `rows` rows with what they predict: a number, the probability of the
// second class, or that of each class. A row's scores for the `outputs` classes lie `step` apart.
void apply_link(Link link, double* scores, size_t rows, size_t outputs, size_t step,
                const Kernels& kernels);

}  // namespace vectorforge
