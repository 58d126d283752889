// The map from a table's columns to the features that trees split on.
#pragma once

#include "derived_feature.hpp"

namespace vectorforge {

// The first features are the columns themselves, in order, and any derived ones follow. Only those
// are stored, so the default map, which is the identity, is empty however many columns there are.
// `columns` is always the schema of the user's table. Copies of a map share its contents.
class FeatureMap {
 public:
  FeatureMap() = default;
  FeatureMap(const Schema& columns, std::vector<DerivedFeature> features);

  // This map with one more feature, a prediction from all of the columns.
  FeatureMap with_prediction(const Schema& columns) const;
  // The same features, for columns that number their levels otherwise. They must have each label
  // that a feature looks up.
  FeatureMap relabelled(const Schema& columns, const Schema& others) const;

  const std::vector<DerivedFeature>& derived() const;
  bool is_identity() const { return !contents_; }
  size_t size(const Schema& columns) const { return columns.features.size() + derived().size(); }
  // The position of the first derived feature, if there is one.
  size_t first_derived() const { return first_derived_; }

  FeatureKind kind(size_t feature) const {
    return feature < first_derived_ ? FeatureKind::column
                                    : derived()[feature - first_derived_].kind;
  }
  // A feature's name, and the kind and the levels of its values.
  const Feature& describe(const Schema& columns, size_t feature) const;
  // Every feature's description, as the tree builder and the reader of trees take them.
  Schema describe_all(Schema columns) const;
  // The columns that any of these features is computed from, ascending.
  std::vector<u32> sources(const std::vector<u32>& features) const;
  bool reads_words_of(size_t column) const;

  // Calls add(column, feature, share) for each source column of each derived feature. The shares
  // of one feature are equal and add up to 1. Explanations use them to credit the user's columns.
  template <class Add>
  void for_each_share(Add add) const {
    size_t feature = first_derived_;
    for (const DerivedFeature& each : derived()) {
      for (const u32 column : each.sources)
        add(column, feature, 1 / static_cast<double>(each.sources.size()));
      ++feature;
    }
  }

  // The values of each derived feature, for a bound table that has its `columns`. With `changed`,
  // those that read none of these columns are left empty. A prediction always is.
  std::vector<Numbers> compute(const Table& table, const std::vector<u32>* changed = nullptr) const;
  // Appends the derived features to a bound table.
  void derive(Table& table) const;

 private:
  struct Contents;

  size_t first_derived_ = std::numeric_limits<size_t>::max();
  std::shared_ptr<const Contents> contents_;
};

}  // namespace vectorforge
