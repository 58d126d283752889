// What the regression criteria share.
#pragma once

#include "../tree/splitter.hpp"

namespace vectorforge {

// The base of criteria whose leaves predict one number: the weighted mean of their targets, or
// `split_value` if the criterion has one. The loss must be convex in the target.
class RegressionCriterion : public Criterion {
 public:
  explicit RegressionCriterion(CriterionSettings settings)
      : Criterion(std::move(settings)), scaled(-settings_.target_exponent) {}

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const final;

 protected:
  // scaled(y) is y in the unit that losses are taken in.
  const PowerOfTwo scaled;

 private:
  void fit_rows(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Node& leaf) const;
};

}  // namespace vectorforge
