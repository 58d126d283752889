// Choosing the features that a fit derives from its columns.
#pragma once

#include "../model/feature_map.hpp"
#include "study.hpp"

namespace vectorforge {

// What has been learned about features, from some rows of a table.
struct Derivation {
  std::vector<LearnedFeature> features;
  // If the fit cross-validates, its folds, and each one's values of the searched features.
  std::vector<Fold> folds{};
  std::vector<std::vector<Numbers>> by_fold{};
};

// `fit` has the user's columns, and only the rows that are studied, out of a `population` of rows
// of positive weight.
Derivation derive_features(const FitContext& fit, size_t population);

FeatureMap map_of(const std::vector<LearnedFeature>& learned, const Schema& columns);

// Appends the map's features, which are the first of `features`, to a bound table. The rows that
// were studied get their cross-fitted values, and the first of them has the position `first` in the
// study.
void append_features(const FeatureMap& map, const std::vector<LearnedFeature>& features,
                     const std::vector<u32>& studied, size_t first, Table& table);

}  // namespace vectorforge
