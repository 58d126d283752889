#include "members.hpp"

namespace vectorforge {

namespace {

using Visit = std::function<void(Ensemble& member, bool is_spread)>;

void for_each_member(Ensemble& ensemble, const Visit& visit, bool is_spread = false) {
  const auto visit_shared = [&](std::shared_ptr<const Ensemble>& shared, bool spreads) {
    Ensemble own = *shared;
    for_each_member(own, visit, spreads);
    shared = std::make_shared<const Ensemble>(std::move(own));
  };
  visit(ensemble, is_spread);
  if (ensemble.intervals) visit_shared(ensemble.intervals->spread, true);
  if (ensemble.later) visit_shared(ensemble.later->intervals.spread, true);
  for (Fallback& fallback : ensemble.fallbacks) visit_shared(fallback.ensemble, false);
}

void for_each_own_tree(Ensemble& ensemble, const std::function<void(FlatTree&)>& visit) {
  for (FlatTree& tree : ensemble.trees) visit(tree);
  if (ensemble.unpruned) visit(*ensemble.unpruned);
}

// `place_of` gives the new position of each feature but a spread's prediction, which stays last.
template <class PlaceOf>
void renumber(Ensemble& ensemble, const FeatureMap& features, const Schema& columns,
              PlaceOf place_of) {
  for_each_member(ensemble, [&](Ensemble& member, bool is_spread) {
    for_each_own_tree(member, [&](FlatTree& tree) {
      for (FlatNode& node : tree.nodes) {
        if (node.is_leaf()) continue;
        const bool is_last =
            is_spread && member.features.kind(node.feature()) == FeatureKind::prediction;
        node.set_feature(is_last ? features.size(columns) : place_of(node.feature()));
      }
    });
    member.features = is_spread ? features.with_prediction(columns) : features;
  });
}

}  // namespace

void for_each_tree(Ensemble& ensemble, const std::function<void(FlatTree&)>& visit) {
  for_each_member(ensemble, [&](Ensemble& member, bool) { for_each_own_tree(member, visit); });
}

void set_features(Ensemble& ensemble, const FeatureMap& features, const Schema& columns) {
  renumber(ensemble, features, columns, [](size_t feature) { return feature; });
}

void drop_unused_features(Ensemble& ensemble, const Schema& columns) {
  const FeatureMap all = ensemble.features;
  std::vector<u8> is_used(all.size(columns) + 1);
  for_each_tree(ensemble, [&](const FlatTree& tree) {
    for (const FlatNode& node : tree.nodes) is_used[node.feature()] |= !node.is_leaf();
  });
  std::vector<DerivedFeature> kept;
  std::vector<size_t> places;
  for (const DerivedFeature& feature : all.derived()) {
    const bool is_kept = is_used[all.first_derived() + places.size()];
    places.push_back(all.first_derived() + kept.size());
    if (is_kept) kept.push_back(feature);
  }
  renumber(ensemble, {columns, std::move(kept)}, columns, [&](size_t feature) {
    return feature < all.first_derived() ? feature : places[feature - all.first_derived()];
  });
}

}  // namespace vectorforge
