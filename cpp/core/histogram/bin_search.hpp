// The search of a boosted node over binned features.
#pragma once

#include "bins.hpp"
#include "category_sums.hpp"

namespace vectorforge {

struct BinnedScorer : NewtonScorer {
  const BinnedTable& bins;
  // A node has one of these two: its histogram, or the GradientSum of each of its rows in turn.
  const Histogram* histogram;
  const GradientSum* own_rows;
  size_t cuts;  // see BoostingSettings
};

void search_bins(Search<BinnedScorer>& search, Span<const DrawnFeature> picks);

}  // namespace vectorforge
