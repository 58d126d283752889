#include "model.hpp"

#include "../data/class_order.hpp"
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
          })) {
  ensemble.scores_first_class = first_class_is_positive(classes);
}

}  // namespace vectorforge
