// The map from a table's columns to the features that trees split on.
#pragma once

#include "../data/schema.hpp"

namespace vectorforge {

enum class FeatureKind {
  column,     // a column as it is
  prediction  // what another model predicts for the row
};

// The first features are the columns themselves, in order, and any derived ones follow. Only those
// are stored, so the default map, which is the identity, is empty however many columns there are.
// `columns` is always the schema of the user's table.
class FeatureMap {
 public:
  // This map with one more feature, a prediction from all of the columns.
  FeatureMap with_prediction(const Schema& columns) const;

  bool is_identity() const { return derived_.empty(); }
  size_t derived_count() const { return derived_.size(); }
  size_t size(const Schema& columns) const { return columns.features.size() + derived_.size(); }

  FeatureKind kind(size_t feature) const {
    return feature < first_derived_ ? FeatureKind::column : derived(feature).kind;
  }
  // A feature's name, and the kind and the levels of its values.
  const Feature& describe(const Schema& columns, size_t feature) const {
    return feature < first_derived_ ? columns.features[feature] : derived(feature).description;
  }
  // Every feature's description, as the tree builder and the reader of trees take them.
  Schema describe_all(Schema columns) const;
  // The columns that any of these features is computed from, ascending.
  std::vector<u32> sources(const std::vector<u32>& features) const;

  // Calls add(column, feature, share) for each source column of each derived feature. The shares
  // of one feature are equal and add up to 1. Explanations use them to credit the user's columns.
  template <class Add>
  void for_each_share(Add add) const {
    for (size_t k = 0; k < derived_.size(); ++k) {
      const std::vector<u32>& columns = derived_[k].sources;
      for (const u32 column : columns)
        add(column, first_derived_ + k, 1 / static_cast<double>(columns.size()));
    }
  }

  // Appends the derived features that a bound table still lacks. A feature of the kind `prediction`
  // shows `predictions`, which must outlive the table.
  void derive(Table& table, const Numbers* predictions = nullptr) const;

 private:
  struct Derived {
    FeatureKind kind;
    Feature description;
    std::vector<u32> sources;
  };

  const Derived& derived(size_t feature) const { return derived_[feature - first_derived_]; }

  size_t first_derived_ = std::numeric_limits<size_t>::max();
  std::vector<Derived> derived_;
};

}  // namespace vectorforge
