#pragma once

#include "ranks.hpp"
#include "schema.hpp"

namespace vectorforge {

// Everything about the data that the trees of one fit share.
struct TrainingSet {
  TrainingSet(const Table& x, const Schema& columns, ThreadPool& pool)
      : table(x), schema(columns), ranks(x, pool) {
    for (size_t j = 0; j < features(); ++j) has_categories |= is_categorical(j);
  }

  const Table& table;
  const Schema& schema;
  const RankMatrix ranks;
  bool has_categories = false;

  size_t features() const { return table.columns.size(); }
  bool is_categorical(size_t feature) const {
    return schema.features[feature].kind == Kind::category;
  }
};

}  // namespace vectorforge
