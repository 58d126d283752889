#include "feature_map.hpp"

#include <numeric>

namespace vectorforge {

FeatureMap FeatureMap::with_prediction(const Schema& columns) const {
  FeatureMap wider = *this;
  wider.first_derived_ = columns.features.size();
  std::vector<u32> all(columns.features.size());
  std::iota(all.begin(), all.end(), 0u);
  wider.derived_.push_back(
      {FeatureKind::prediction, {"prediction", Kind::number, {}}, std::move(all)});
  return wider;
}

Schema FeatureMap::describe_all(Schema columns) const {
  for (const Derived& each : derived_) columns.features.push_back(each.description);
  return columns;
}

std::vector<u32> FeatureMap::sources(const std::vector<u32>& features) const {
  std::vector<u32> columns;
  for (const u32 feature : features) {
    if (feature < first_derived_) {
      columns.push_back(feature);
    } else {
      columns.insert(columns.end(), derived(feature).sources.begin(),
                     derived(feature).sources.end());
    }
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

void FeatureMap::derive(Table& table, const Numbers* predictions) const {
  while (!is_identity() && table.width() < first_derived_ + derived_.size()) {
    switch (kind(table.width())) {
      case FeatureKind::column:
        throw std::logic_error("the table lacks some of the model's columns");
      case FeatureKind::prediction:
        if (!predictions) throw std::logic_error("a feature needs another model's predictions");
        append_column(table, *predictions);
    }
  }
}

}  // namespace vectorforge
