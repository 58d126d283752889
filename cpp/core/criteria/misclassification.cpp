// The misclassified weight, or with `cost` the expected cost. Most single splits leave it as it is,
// so it is only for the searches of tree/planning.
#include "../tree/leaf_costs.hpp"
#include "classification.hpp"
#include "registry.hpp"

namespace vectorforge {

namespace {

class Misclassification : public ClassificationCriterion {
 public:
  using ClassificationCriterion::ClassificationCriterion;

  // The subtrees that a lookahead tries are grown by Gini, and scored by their errors.
  std::unique_ptr<Splitter> make_splitter() const override {
    return make_criterion({"gini"})->make_splitter();
  }
  std::optional<PlainLoss> plain_loss() const override { return PlainLoss::misclassification; }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const override {
    ClassificationCriterion::fit_leaf(context, view, scratch, arena, leaf);
    const LeafEntry only{static_cast<u32>(leaf.value), leaf.weight};
    leaf.loss = least_cost(leaf.entry_count ? Span<const LeafEntry>{leaf.entries, leaf.entry_count}
                                            : Span<const LeafEntry>{&only, 1},
                           context.data.labels.costs, context.sample.classes);
  }

  // This loss is not a sum over the classes.
  double impurity(i64, i64) const override { return 0; }
};

}  // namespace

std::unique_ptr<Criterion> make_misclassification_criterion(CriterionSettings settings) {
  return std::make_unique<Misclassification>(std::move(settings));
}

}  // namespace vectorforge
