#include "derived_tables.hpp"

namespace vectorforge {

void FeatureTable::append(std::vector<Numbers> columns) {
  schema.features.resize(schema.features.size() + columns.size());
  schema.derived_from.resize(schema.derived_from.size() + columns.size());
  append_columns(table, std::move(columns));
  make_columns(table);
}

DerivedTables::DerivedTables(const Schema& user_columns, FeatureMap features,
                             const std::function<Table(const FeatureMap&)>& table_of)
    : columns(user_columns),
      map(std::move(features)),
      all{table_of(map), map.describe_all(columns)} {
  std::vector<DerivedFeature> kept = map.derived();
  while (!kept.empty() && is_searched(kept.back().kind)) kept.pop_back();
  if (kept.size() == map.derived().size()) return;
  const FeatureMap first(columns, std::move(kept));
  simple = {table_of(first), first.describe_all(columns)};
}

void DerivedTables::prepare(Table& table, const Schema& wanted) const {
  columns.bind(table);
  make_columns(table);
  std::vector<Numbers> values = map.compute(table);
  values.resize(wanted.derived_from.size());
  append_columns(table, std::move(values));
  blank_unused_columns(table, wanted);
}

void blank_unused_columns(Table& table, const Schema& schema) {
  for (size_t j = 0; !table.sparse && j < schema.columns(); ++j) {
    const Kind kind = schema.features[j].kind;
    if (kind == Kind::text || kind == Kind::empty) table.columns[j] = blank_column();
  }
}

}  // namespace vectorforge
