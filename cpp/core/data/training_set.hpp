// The training data in the form that the tree builder reads.
#pragma once

#include "labels.hpp"
#include "ranks.hpp"
#include "schema.hpp"
#include "sparse_ranks.hpp"

namespace vectorforge {

// A column with more categories than this is split only where they differ by more than chance.
inline constexpr size_t kFewCategories = 32;

inline bool has_many_levels(const Feature& feature) {
  return feature.kind == Kind::category && feature.levels.size() > kFewCategories;
}

inline bool has_many_levels(const Schema& schema) {
  return std::any_of(schema.features.begin(), schema.features.end(),
                     [](const Feature& feature) { return has_many_levels(feature); });
}

// Which columns a TrainingSet ranks. Binned boosting needs only those that it does not bin.
enum class Ranked { all, many_categories };

// The data that all trees of one fit share. Making it sorts each column into ranks, once.
struct TrainingSet {
  // A category whose rows all have a `weights` of zero does not count toward kFewCategories.
  TrainingSet(const Table& x, const Schema& columns, const Labels& row_labels, ThreadPool& pool,
              const Numbers& weights = {}, Ranked ranked = Ranked::all);

  const Table& table;
  const Schema& schema;
  const Labels& labels;
  RankMatrix ranks;  // of a dense table
  std::optional<SparseRanks> sparse;
  bool has_categories = false;
  std::vector<u32> many_category_features;
  std::vector<u32> filled_columns;  // those of a sparse table that have a stored cell

  size_t features() const { return table.columns.size(); }
  bool is_categorical(size_t feature) const {
    return schema.features[feature].kind == Kind::category;
  }
  bool has_many_categories(size_t feature) const { return has_many_[feature]; }

 private:
  std::vector<u8> has_many_;
};

}  // namespace vectorforge
