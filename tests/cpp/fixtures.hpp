// Small tables and fits for the unit tests.
#pragma once

#include "core/api/fit.hpp"
#include "core/api/query.hpp"

#include <doctest/doctest.h>

namespace vectorforge::testing {

// Views of arrays, which must outlive them.
inline Column column_of(const Numbers& values) {
  return {values.data(), sizeof(double), Storage::float64, Kind::number, {}, {}};
}
inline LabelColumn labels_of(const Numbers& values, Role role = Role::target) {
  return {role, column_of(values), values.size()};
}
inline Table table_of(const std::vector<Numbers>& columns) {
  Table table{columns.at(0).size(), {}, {}};
  for (const Numbers& values : columns) table.columns.push_back(column_of(values));
  return table;
}

// Whole numbers below `bound`.
inline Numbers random_values(size_t count, size_t bound, Random& random) {
  Numbers values(count);
  for (double& value : values) value = static_cast<double>(random.below(bound));
  return values;
}

inline Record record_of(std::initializer_list<std::pair<const char*, Parameter::Default>> values) {
  Record record;
  for (const auto& [name, value] : values) record.entries.push_back({name, value.array});
  return record;
}

inline Model fit(const std::string& type, Record parameters, const std::vector<Numbers>& X,
                 std::vector<LabelColumn> labels) {
  return fit_model({type, std::move(parameters), {table_of(X), std::move(labels)}}, {}).model;
}

// The results, row after row.
inline Numbers query(const Model& model, const std::string& name, const std::vector<Numbers>& X) {
  const Query call(model, name, {}, table_of(X));
  Numbers results(call.rows() * call.width());
  call.run({}, {results.data(), call.width(), 1});
  return results;
}

}  // namespace vectorforge::testing

#define CHECK_REFUSES(expression, words) \
  CHECK_THROWS_WITH_AS(expression, doctest::Contains(words), InputError)

using namespace vectorforge;
using namespace vectorforge::testing;
