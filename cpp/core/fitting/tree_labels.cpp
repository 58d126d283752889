#include "tree_labels.hpp"

#include "../criteria/poisson.hpp"
#include "../data/survival.hpp"
#include "../support/kernels/kernels.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

// The Poisson deviance of a count with an exposure is that of its rate, weighted by the exposure.
Labels as_rates(const Labels& given) {
  check_offsets(given.offsets, /*are_logarithms=*/true);
  check_training_counts(given.target());
  Numbers weights = given.offsets, rates(given.rows);
  choose_kernels().exponentiate({weights.data(), weights.size()});
  for (size_t row = 0; row < given.rows; ++row) {
    rates[row] = given.target().values()[row] / weights[row];
    if (!given.weights.empty()) weights[row] *= given.weights[row];
    if (std::isfinite(rates[row]) && std::isfinite(weights[row])) continue;
    throw InputError("the offset makes y or sample_weight too large for a float in " +
                     row_name(row));
  }
  Labels labels = given.with_target(Target(std::move(rates)));
  labels.weights = std::move(weights);
  return labels;
}

}  // namespace

std::optional<Labels> derive_tree_labels(const Labels& given, const Parameters& parameters) {
  if (given.offsets.empty()) {
    if (given.target().is_survival) return with_time_codes(given);
    return std::nullopt;
  }
  if (!parameters.is_word("criterion", "poisson") || given.target().mode() != Mode::regression) {
    throw InputError(
        "a tree or a forest takes an offset only for counts, with criterion=\"poisson\" and "
        "mode=\"regression\"; GradientBoosting takes one with any loss");
  }
  return as_rates(given);
}

}  // namespace vectorforge
