#include "error_pruning.hpp"

#include "../support/parameters.hpp"
#include "../tree/leaf_costs.hpp"
#include "../tree/pruning.hpp"

namespace vectorforge {

Model prune_by_errors(const Model& model, const Record& arguments) {
  static const ParameterTable table{{"cp", Parameter::number, kNone, at_least(0),
                                     "The cost of a leaf, as a share of the root's errors."}};
  const Ensemble& whole = model.ensemble;
  if (!whole.trees_have_classes()) throw InputError("cp needs a tree of classes");
  const double cp = Parameters(table, arguments).number("cp");
  const FlatTree& tree = whole.largest_tree();

  const Numbers losses = node_costs(tree, model.costs, whole.classes);
  const Pruner pruner(tree, true, losses);
  // An alpha of 0 would keep every split.
  const double alpha =
      std::max(std::numeric_limits<double>::min(), cp * losses[0] / pruner.statistics.weight[0]);

  Ensemble pruned = start_like(SingleTree(), whole);
  pruned.trees.push_back(
      pruner.prune(alpha, whole.features.describe_all(model.schema), *whole.criterion));
  pruned.unpruned = tree;
  return {model.type, model.parameters, model.schema, model.classes, std::move(pruned)};
}

}  // namespace vectorforge
