#include "schema.hpp"

#include "../support/text.hpp"

#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace vectorforge {

namespace {

std::string column_name(const Texts& names, size_t position) {
  const bool unnamed = names.empty() || names[position].empty();
  return unnamed ? "x" + std::to_string(position + 1) : names[position];
}

[[noreturn]] void reject_duplicate(const std::string& name) {
  throw InputError("X has more than one column named " + quoted(name));
}

bool is_all_midnight(const Column& column, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    const double days = column.at(row) / 86400;
    if (std::isfinite(days) && days != std::floor(days)) return false;
  }
  return true;
}

Texts declared_labels(const Column& column) {
  Texts labels;
  std::unordered_set<std::string> seen{""};
  for (const std::string& label : column.levels) {
    if (seen.insert(label).second) labels.push_back(label);
  }
  return labels;
}

Feature learn_feature(std::string name, const Column& column, size_t rows) {
  Feature feature{std::move(name), column.kind, {}};
  if (has_levels(column.kind)) feature.levels = sorted_labels(column, rows);
  if (has_levels(column.kind) ? feature.levels.empty() : is_all_missing(column, rows)) {
    feature.kind = Kind::empty;
  } else if (column.kind == Kind::ordered) {
    feature.levels = declared_labels(column);
  } else if (column.kind == Kind::time && is_all_midnight(column, rows)) {
    feature.kind = Kind::date;
  }
  if (!std::all_of(feature.levels.begin(), feature.levels.end(), is_valid_text)) {
    throw InputError("column " + quoted(feature.name) +
                     " has text with a NUL character or invalid UTF-8; check its encoding");
  }
  return feature;
}

// Kinds with the same description can stand in for each other.
std::string describe(Kind kind) {
  if (has_levels(kind)) return "categories";
  return kind == Kind::time || kind == Kind::date ? "dates or times" : "numbers";
}

}  // namespace

void check_training_shape(size_t rows, size_t columns) {
  if (rows == 0) throw InputError("X has no rows; fitting needs at least one");
  if (columns == 0) throw InputError("X has no columns; fitting needs at least one");
  if (rows > kMaxRows || columns > kMaxColumns) {
    throw InputError("X has " + counted(rows, "row", "rows") + " and " +
                     counted(columns, "column", "columns") + ", but the limits are " +
                     std::to_string(kMaxRows) + " and " + std::to_string(kMaxColumns));
  }
}

Schema Schema::learn(Table& table) {
  check_training_shape(table.rows, table.columns.size());
  Schema schema;
  schema.named = !table.names.empty();
  schema.features.reserve(table.columns.size());
  std::unordered_set<std::string> seen;
  for (size_t j = 0; j < table.columns.size(); ++j) {
    std::string name = column_name(table.names, j);
    if (!is_valid_text(name)) {
      throw InputError("the name of column " + std::to_string(j + 1) +
                       " has a NUL character or invalid UTF-8; check its encoding");
    }
    if (schema.named && !seen.insert(name).second) reject_duplicate(name);
    schema.features.push_back(learn_feature(std::move(name), table.columns[j], table.rows));
  }
  schema.bind(table);
  return schema;
}

std::vector<size_t> Schema::locate(const Texts& names, size_t count) const {
  std::vector<size_t> positions(features.size());
  if (!named || names.empty()) {
    if (count != features.size()) {
      throw InputError("X has " + counted(count, "column", "columns") +
                       ", but the model was fitted on " + std::to_string(features.size()));
    }
    std::iota(positions.begin(), positions.end(), size_t{0});
    return positions;
  }
  const size_t repeated = count;
  std::unordered_map<std::string, size_t> by_name;
  for (size_t j = 0; j < count; ++j) {
    const auto [entry, added] = by_name.emplace(column_name(names, j), j);
    if (!added) entry->second = repeated;
  }
  for (size_t j = 0; j < features.size(); ++j) {
    const auto found = by_name.find(features[j].name);
    if (found == by_name.end()) {
      throw InputError("X has no column " + quoted(features[j].name) +
                       ", which the model was fitted on");
    }
    if (found->second == repeated) reject_duplicate(features[j].name);
    positions[j] = found->second;
  }
  return positions;
}

std::vector<size_t> locate_like(const Texts& wanted, size_t width, const Texts& names,
                                size_t count) {
  Schema schema;
  schema.named = !wanted.empty();
  for (size_t j = 0; j < width; ++j) schema.features.push_back({column_name(wanted, j), {}, {}});
  return schema.locate(names, count);
}

void Schema::bind(Table& table) const {
  if (table.columns.size() != features.size()) locate({}, table.columns.size());
  for (size_t j = 0; j < features.size(); ++j) {
    const Feature& feature = features[j];
    Column& column = table.columns[j];
    if (column.kind != feature.kind && feature.kind != Kind::empty &&
        describe(column.kind) != describe(feature.kind) && !is_all_missing(column, table.rows)) {
      throw InputError("column " + quoted(feature.name) + " held " + describe(feature.kind) +
                       " when the model was fitted, but now holds " + describe(column.kind));
    }
    if (has_levels(column.kind)) recode_to(column, feature.levels);
  }
}

}  // namespace vectorforge
