// A feature that automatic boosting may derive, before it has been fitted to any rows.
#pragma once

#include "study.hpp"

namespace vectorforge {

struct Proposal {
  DerivedFeature feature;  // its kind and sources, and the signs of a sum or a product
  size_t output = 0;       // of the residuals that it is fitted to

  bool operator<(const Proposal& other) const {
    return std::tie(feature.kind, feature.sources, feature.numbers, output) <
           std::tie(other.feature.kind, other.feature.sources, other.feature.numbers, other.output);
  }
};

// Fits the proposal to some of the study's rows, and gives its value in all. `folds` are the
// cross_fitting_folds of those rows.
LearnedFeature learn(const Proposal& proposal, const Study& study, const std::vector<u32>& rows,
                     const std::vector<Fold>& folds);

}  // namespace vectorforge
