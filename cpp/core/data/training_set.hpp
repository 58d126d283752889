// The training data in the form that the tree builder reads.
#pragma once

#include "labels.hpp"
#include "ranks.hpp"
#include "schema.hpp"

namespace vectorforge {

// The data that all trees of one fit share. Making it sorts each column into ranks, once.
struct TrainingSet {
  TrainingSet(const Table& x, const Schema& columns, const Labels& row_labels, ThreadPool& pool)
      : table(x), schema(columns), labels(row_labels), ranks(x, pool) {
    for (size_t j = 0; j < features(); ++j) has_categories |= is_categorical(j);
  }

  const Table& table;
  const Schema& schema;
  const Labels& labels;
  const RankMatrix ranks;
  bool has_categories = false;

  size_t features() const { return table.columns.size(); }
  bool is_categorical(size_t feature) const {
    return schema.features[feature].kind == Kind::category;
  }
};

}  // namespace vectorforge
