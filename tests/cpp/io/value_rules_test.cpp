#include "core/io/storage.hpp"
#include "fixtures.hpp"

#include <functional>

TEST_CASE("a fit refuses what the loader refuses, and names the same array") {
  const Numbers y{0, 1, 0, 1, 1};
  const Model sound =
      fit("AdaBoost", record_of({{"mode", "classification"}}), {{0, 0, 0, 1, 1}}, {labels_of(y)});
  const std::pair<const char*, std::function<void(Model&)>> faults[] = {
      {"splits.gain", [](Model& model) { model.ensemble.trees[0].gains[0] = kInfinity; }},
      {"splits.threshold", [](Model& model) { model.ensemble.trees[0].nodes[0].value = kMissing; }},
      {"leaves.weight",
       [](Model& model) { model.ensemble.trees[0].leaf_weights = CompactArray({3, 0}); }},
      {"leaves.loss",
       [](Model& model) { model.ensemble.trees[0].leaf_losses = CompactArray({-1, 0}); }},
      {"votes.weight",
       [](Model& model) {
         FlatTree& tree = model.ensemble.trees[0];
         tree.entries[0].value = tree.predictions[0] = -0.5;
       }},
      {"trees.weight",
       [](Model& model) {
         WeightedVote vote = *model.ensemble.combined_by<WeightedVote>();
         vote.weights[0] = 0;
         model.ensemble.combine_by(vote);
       }},
      {"columns.name", [](Model& model) { model.schema.features[0].name = ""; }},
  };
  for (const auto& [array, damage] : faults) {
    Model model = sound;
    damage(model);
    CHECK_REFUSES(from_record(to_record(model)), array);
    CHECK_REFUSES(loadable(model), ("saved and loaded: \"" + std::string(array)).c_str());
  }
}
