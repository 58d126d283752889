// A model's derived features, as the arrays "features." of its file.
#pragma once

#include "../model/feature_map.hpp"

namespace vectorforge {

void write_features(const FeatureMap& features, Record& record);
FeatureMap read_features(const Record& record, const Schema& schema);

}  // namespace vectorforge
