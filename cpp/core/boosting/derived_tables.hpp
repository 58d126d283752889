// The tables of derived features that a fit grows its trees on. deriving/ makes them.
#pragma once

#include "../model/feature_map.hpp"
#include "../resampling/folds.hpp"

namespace vectorforge {

// A bound table's columns, with free text left blank, and then derived features.
struct FeatureTable {
  // Adds nameless features, for a trial.
  void append(std::vector<Numbers> columns);

  Table table;
  Schema schema;
};

struct DerivedTables {
  // `table_of` gives the table with the features of a map: of this one, or of its first ones.
  DerivedTables(const Schema& user_columns, FeatureMap features,
                const std::function<Table(const FeatureMap&)>& table_of);

  // Binds another table of the user's, and gives it the features of `wanted`, which is the schema
  // of one of the tables below, perhaps with a column made empty.
  void prepare(Table& table, const Schema& wanted) const;

  const Schema& columns;
  FeatureMap map;
  FeatureTable all;
  std::optional<FeatureTable> simple{};  // without the searched features, if there are any
  // The folds that those were chosen in, if the fit is to cross-validate them. The table of each
  // has that fold's own choice in their place.
  std::vector<Fold> folds{};
  std::vector<Table> by_fold{};
};

// Blanks the columns in which the schema has nothing to split on.
void blank_unused_columns(Table& table, const Schema& schema);

}  // namespace vectorforge
