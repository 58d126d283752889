#include "model.hpp"

#include "../tree/traversal.hpp"
#include "fallbacks.hpp"

namespace vectorforge {

static void turn_memos_on(const Ensemble& ensemble) {
  if (ensemble.compiled.is_on) return;
  ensemble.compiled.is_on = true;
  if (ensemble.intervals) turn_memos_on(*ensemble.intervals->spread);
  if (ensemble.later) turn_memos_on(*ensemble.later->intervals.spread);
  for (const Fallback& fallback : ensemble.fallbacks) turn_memos_on(*fallback.ensemble);
}

Model::Model(std::string learner, Record stored_parameters, Schema columns, Classes labels,
             Ensemble trees, Record fit_results)
    : type(std::move(learner)),
      parameters(std::move(stored_parameters)),
      schema(std::move(columns)),
      classes(std::move(labels)),
      ensemble(std::move(trees)),
      results(std::move(fit_results)),
      costs(parameters.numbers_in("cost"), classes),
      used_features(features_read(ensemble, feature_count())),
      reads_only_numbers(
          std::all_of(schema.features.begin(), schema.features.end(), [](const Feature& feature) {
            return feature.kind == Kind::number || feature.kind == Kind::empty;
          })) {}

void Model::bind(Table& table) const {
  if (table.sparse && results.has_word("imported.from", "XGBoost")) {
    throw InputError(
        "XGBoost takes the absent cells of a sparse X as missing, and vectorforge as 0; pass a "
        "dense X, with NaN in those cells if the model was fitted on a sparse one");
  }
  schema.bind(table);
}

void Model::keep_compiled_trees() const { turn_memos_on(ensemble); }

bool Model::lacks_label(size_t column, const std::string& label, const Host& host) const {
  const auto& by_column = label_keys.get([&] {
    std::map<size_t, LabelKeys> keys;
    for (size_t j = 0; j < schema.features.size(); ++j) {
      if (has_levels(schema.features[j].kind)) keys.try_emplace(j, schema.features[j].levels, host);
    }
    return keys;
  });
  return by_column.at(column).lacks(label, host);
}

bool Model::splits_on(size_t column) const {
  std::vector<size_t> features{column};
  ensemble.features.for_each_share([&](size_t source, size_t derived, double) {
    if (source == column && !reads_words(ensemble.features.kind(derived)))
      features.push_back(derived);
  });
  const auto tests_it = [&](const FlatNode& node) {
    return !node.is_leaf() && std::count(features.begin(), features.end(), node.feature());
  };
  return std::any_of(ensemble.trees.begin(), ensemble.trees.end(), [&](const FlatTree& tree) {
    return std::any_of(tree.nodes.begin(), tree.nodes.end(), tests_it);
  });
}

}  // namespace vectorforge
