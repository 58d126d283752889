#include "proposal.hpp"

#include "direction.hpp"
#include "lookup.hpp"

namespace vectorforge {

// With more rows than this, cross-fitting a direction would add more noise than it removes bias.
static constexpr size_t kRowsForEachSlope = 30;

// A Fitter has fit(rows), which makes `feature` the one for those rows, and at(row), its value.
template <class Fitter>
static LearnedFeature cross_fit(Fitter fitter, const Study& study, const std::vector<u32>& rows,
                                const std::vector<Fold>& folds) {
  fitter.fit(rows);
  LearnedFeature learned{fitter.feature(), Numbers(study.rows())};
  for (size_t row = 0; row < study.rows(); ++row) learned.values[row] = fitter.at(row);
  for (const Fold& fold : folds) {
    fitter.fit(fold.training);
    for (const u32 row : fold.held_out) learned.values[row] = fitter.at(row);
  }
  return learned;
}

LearnedFeature learn(const Proposal& proposal, const Study& study, const std::vector<u32>& rows,
                     const std::vector<Fold>& folds) {
  const DerivedFeature& feature = proposal.feature;
  if (is_lookup(feature.kind)) return cross_fit(LookupFitter(proposal, study), study, rows, folds);
  if (feature.kind == FeatureKind::direction) {
    const bool can_overfit = rows.size() <= kRowsForEachSlope * feature.sources.size();
    return cross_fit(DirectionFitter(proposal, study), study, rows,
                     can_overfit ? folds : std::vector<Fold>{});
  }
  return {feature, feature.compute(study.table)};
}

}  // namespace vectorforge
