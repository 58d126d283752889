#include "model.hpp"

#include "../tree/traversal.hpp"

namespace vectorforge {

Model::Model(std::string learner, Record stored_parameters, Schema columns, Classes labels,
             Ensemble trees, Record fit_results)
    : type(std::move(learner)),
      parameters(std::move(stored_parameters)),
      schema(std::move(columns)),
      classes(std::move(labels)),
      ensemble(std::move(trees)),
      results(std::move(fit_results)),
      used_features(vectorforge::used_features({ensemble.trees.data(), ensemble.trees.size()},
                                               schema.features.size())),
      reads_only_numbers(
          std::all_of(schema.features.begin(), schema.features.end(), [](const Feature& feature) {
            return feature.kind == Kind::number || feature.kind == Kind::empty;
          })) {}

bool Model::splits_on(size_t feature) const {
  const auto tests_it = [&](const FlatNode& node) {
    return !node.is_leaf() && node.feature() == feature;
  };
  return std::any_of(ensemble.trees.begin(), ensemble.trees.end(), [&](const FlatTree& tree) {
    return std::any_of(tree.nodes.begin(), tree.nodes.end(), tests_it);
  });
}

}  // namespace vectorforge
