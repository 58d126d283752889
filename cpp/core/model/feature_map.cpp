#include "feature_map.hpp"

#include "phrase_index.hpp"

#include <numeric>

namespace vectorforge {

struct FeatureMap::Contents {
  std::vector<DerivedFeature> features;
  std::vector<Feature> descriptions;
  std::map<size_t, PhraseIndex> phrases;  // by column
};

FeatureMap::FeatureMap(const Schema& columns, std::vector<DerivedFeature> features) {
  if (features.empty()) return;
  const auto contents = std::make_shared<Contents>();
  contents->features = std::move(features);
  for (const DerivedFeature& each : contents->features) {
    if (reads_words(each.kind))
      contents->phrases[each.sources[0]].add(each, contents->descriptions.size());
    contents->descriptions.push_back({each.name, Kind::number, {}});
  }
  first_derived_ = columns.features.size(), contents_ = contents;
}

FeatureMap FeatureMap::with_prediction(const Schema& columns) const {
  DerivedFeature prediction{FeatureKind::prediction, std::vector<u32>(columns.features.size())};
  std::iota(prediction.sources.begin(), prediction.sources.end(), 0u);
  prediction.name = "prediction";
  std::vector<DerivedFeature> features = derived();
  features.push_back(std::move(prediction));
  return {columns, std::move(features)};
}

// Levels are sorted, so the keys stay in order.
FeatureMap FeatureMap::relabelled(const Schema& columns, const Schema& others) const {
  std::vector<DerivedFeature> features = derived();
  for (DerivedFeature& each : features) {
    const auto recode = [&](size_t k, u32& part) {
      if (part == 0) return;
      const std::string& label = columns.features[each.sources[k]].levels[part - 1];
      part = static_cast<u32>(others.features[each.sources[k]].find(label).value() + 1);
    };
    for (auto& [first, second] : each.keys) recode(0, first), recode(1, second);
  }
  return {others, std::move(features)};
}

const std::vector<DerivedFeature>& FeatureMap::derived() const {
  static const std::vector<DerivedFeature> none;
  return contents_ ? contents_->features : none;
}

const Feature& FeatureMap::describe(const Schema& columns, size_t feature) const {
  return feature < first_derived_ ? columns.features[feature]
                                  : contents_->descriptions[feature - first_derived_];
}

Schema FeatureMap::describe_all(Schema columns) const {
  for (size_t k = 0; k < derived().size(); ++k) {
    columns.features.push_back(contents_->descriptions[k]);
    columns.derived_from.push_back(derived()[k].sources[0]);
  }
  return columns;
}

std::vector<u32> FeatureMap::sources(const std::vector<u32>& features) const {
  std::vector<u32> columns;
  for (const u32 feature : features) {
    if (feature < first_derived_) {
      columns.push_back(feature);
    } else {
      const std::vector<u32>& own = derived()[feature - first_derived_].sources;
      columns.insert(columns.end(), own.begin(), own.end());
    }
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

bool FeatureMap::reads_words_of(size_t column) const {
  return contents_ && contents_->phrases.count(column);
}

std::vector<Numbers> FeatureMap::compute(const Table& table,
                                         const std::vector<u32>* changed) const {
  std::vector<Numbers> values(derived().size());
  if (is_identity()) return values;
  const auto is_wanted = [&](size_t column) {
    return !changed || std::count(changed->begin(), changed->end(), column);
  };
  for (size_t k = 0; k < values.size(); ++k) {
    const DerivedFeature& each = derived()[k];
    if (!reads_words(each.kind) && each.kind != FeatureKind::prediction &&
        std::any_of(each.sources.begin(), each.sources.end(), is_wanted))
      values[k] = each.compute(table);
  }
  for (const auto& [column, index] : contents_->phrases) {
    if (is_wanted(column)) index.compute(table.columns[column], table.rows, values);
  }
  return values;
}

void FeatureMap::derive(Table& table) const {
  if (is_identity()) return;
  make_columns(table);
  append_columns(table, compute(table));
}

}  // namespace vectorforge
