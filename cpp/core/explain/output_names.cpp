#include "output_names.hpp"

#include "../data/class_order.hpp"
#include "../support/text.hpp"

namespace vectorforge {

static void add_classes(const Classes& classes, const std::string& prefix,
                        std::vector<NamedOutput>& outputs) {
  const size_t first = outputs.size();
  const std::vector<size_t> ranks = declared_ranks(classes);
  outputs.resize(first + classes.size());
  for (size_t k = 0; k < classes.size(); ++k)
    outputs[first + ranks[k]] = {first + k, prefix + classes.label(k)};
}

std::vector<NamedOutput> named_outputs(const Model& model) {
  std::vector<NamedOutput> outputs;
  add_classes(model.classes, "", outputs);
  const std::vector<TargetColumn>& targets = model.ensemble.outcome.targets;
  for (size_t j = 0; j < targets.size(); ++j) {
    const std::string name = target_name(targets[j].name, j);
    add_classes(targets[j].classes, name + "=", outputs);
    if (!targets[j].classes.size()) outputs.push_back({j, name});
  }
  for (const double quantile : model.ensemble.combination->quantiles())
    outputs.push_back({outputs.size(), format_number(quantile)});
  if (outputs.empty()) outputs.push_back({0, ""});
  return outputs;
}

std::string column_name_of(const Model& model, const NamedOutput& output) {
  const std::string stem = model.ensemble.classifies() ? "probability" : "prediction";
  return output.name.empty() ? stem : stem + "_" + output.name;
}

std::string score_name(const Model& model, size_t tree, const Wording& wording) {
  const Ensemble& ensemble = model.ensemble;
  const size_t scores = ensemble.trees_per_round(), k = tree % scores;
  if (scores == 1) return "";
  if (ensemble.classes) return "class " + wording.name(model.classes.label(k));
  const Numbers& quantiles = ensemble.combination->quantiles();
  if (!quantiles.empty()) return "quantile " + format_number(quantiles[k]);
  return wording.name(target_name(ensemble.outcome.targets[k].name, k));
}

}  // namespace vectorforge
