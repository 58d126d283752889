// What the classification criteria share.
#pragma once

#include "../tree/splitter.hpp"

namespace vectorforge {

// The base of criteria whose leaves hold the weight of each class.
class ClassificationCriterion : public Criterion {
 public:
  using Criterion::Criterion;

  bool has_classes() const final { return true; }

  // Misclassification. Both arguments are positions among the classes.
  double loss(double target, double prediction) const final { return target != prediction; }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const override;

  // One class's term in the weighted impurity of a leaf whose rows weigh `total`.
  virtual double impurity(i64 class_weight, i64 total) const = 0;
};

}  // namespace vectorforge
