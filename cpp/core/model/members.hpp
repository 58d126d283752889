// Changing an ensemble together with those that it holds: its fallbacks and its intervals' spreads.
#pragma once

#include "ensemble.hpp"

namespace vectorforge {

// Calls visit(tree) for every tree. The parts that are shared with other models are copied first.
void for_each_tree(Ensemble& ensemble, const std::function<void(FlatTree&)>& visit);

// Says which derived features the trees were grown on.
void set_features(Ensemble& ensemble, const FeatureMap& features, const Schema& columns);

// Leaves out the derived features that no tree splits on, and renumbers the rest.
void drop_unused_features(Ensemble& ensemble, const Schema& columns);

}  // namespace vectorforge
