// Searching for sums, products, directions and lookups that help automatic boosting.
//
// Each fold screens the proposals on its own training rows, so that its held-out rows can judge
// the result. The model gets those that did best over all folds.
#pragma once

#include "../boosting/derived_tables.hpp"
#include "proposal.hpp"

namespace vectorforge {

struct SearchResult {
  std::vector<LearnedFeature> features;
  // For each fold, the values of its own choice of as many features.
  std::vector<std::vector<Numbers>> by_fold;
};

// `simple` has the features that the study's rows have without a search. Only the `usable` columns
// are sources.
SearchResult search_features(const Study& study, const FeatureTable& simple,
                             const std::vector<Fold>& folds, const std::vector<u8>& usable,
                             Worker& worker);

}  // namespace vectorforge
