// The training data in the form that the tree builder reads.
#pragma once

#include "labels.hpp"
#include "ranks.hpp"
#include "schema.hpp"

namespace vectorforge {

// A column with more categories than this is split only where they differ by more than chance.
inline constexpr size_t kFewCategories = 32;

// The data that all trees of one fit share. Making it sorts each column into ranks, once.
struct TrainingSet {
  // A category whose rows all have a `weights` of zero does not count toward kFewCategories.
  TrainingSet(const Table& x, const Schema& columns, const Labels& row_labels, ThreadPool& pool,
              const Numbers& weights = {});

  const Table& table;
  const Schema& schema;
  const Labels& labels;
  const RankMatrix ranks;
  bool has_categories = false;

  size_t features() const { return table.columns.size(); }
  bool is_categorical(size_t feature) const {
    return schema.features[feature].kind == Kind::category;
  }
  bool has_many_categories(size_t feature) const { return has_many_[feature]; }

  bool any_has_many_categories() const {
    return std::count(has_many_.begin(), has_many_.end(), 1) > 0;
  }

 private:
  std::vector<u8> has_many_;
};

}  // namespace vectorforge
