// The names, kinds and categories of a model's columns.
#pragma once

#include "table.hpp"

#include <functional>
#include <map>

namespace vectorforge {

inline constexpr size_t kMaxRows = 1'000'000'000;
inline constexpr size_t kMaxColumns = 10'000'000;

struct Feature {
  std::string name;
  Kind kind = Kind::number;
  Texts levels;
  // How the training text spelled numbers or dates, such as "$1,234.5" or "DD/MM/YYYY". It is empty
  // for any other column, and for plain numbers and ISO 8601. See formats.hpp.
  std::string format{};

  // The position of the level that is spelled exactly so.
  std::optional<size_t> find(const std::string& label) const;

  bool operator==(const Feature& other) const {
    return name == other.name && kind == other.kind && levels == other.levels &&
           format == other.format;
  }
};

// Whether plain text may turn out to be numbers or dates. An encoder takes it all for labels.
enum class TextIs { interpreted, labels };

// Learns one column of a training table, and makes it read as the kind that it turns out to be.
Feature learn_feature(std::string name, Column& column, size_t rows,
                      TextIs text = TextIs::interpreted);

// How a column such as log(x) is computed from another one. terms.hpp lists the steps.
struct Term {
  std::string source;
  Texts steps;
};

// The columns that a model was fitted on, and how another table is matched to them.
struct Schema {
  // Learns the schema of a training table, and binds the table to it.
  static Schema learn(Table& table, TextIs text = TextIs::interpreted);

  // Checks a training table's shape and names, and returns a feature of Kind::empty for each
  // column.
  static Schema outline(const Table& table);

  // For each feature, its position among a table's `count` columns. `names` may be empty.
  std::vector<size_t> locate(const Texts& names, size_t count) const;

  // Makes the located columns read as the fit read them, whatever type they arrive in. It throws
  // for a value that cannot be read so.
  void bind(Table& table) const;

  // As `learn`, for more training rows: this schema, with any categories that the table adds.
  Schema extended(Table& table) const;

  // Warns of each column of a bound batch that has no known label, if the model `uses` it.
  void warn_of_unseen_labels(const Table& table, const std::function<bool(size_t)>& uses) const;

  size_t columns() const { return features.size() - derived_from.size(); }
  // The column that a feature is, or the first that it is derived from.
  size_t column_of(size_t feature) const {
    return feature < columns() ? feature : derived_from[feature - columns()];
  }

  std::vector<Feature> features;
  bool named = false;
  // A model from a file of format 1 matches text exactly, and takes a duration for its seconds.
  bool has_format_1_rules = false;
  // For each column that model/abridging.hpp has abridged, how many labels were left out.
  std::map<size_t, size_t> omitted_labels{};
  // The columns that a table may give by way of their source.
  std::map<size_t, Term> terms{};
  // In the schema that trees are grown on, derived features follow the columns. This has the first
  // source of each. See model/feature_map.hpp.
  std::vector<u32> derived_from{};
  // LightGBM writes each space in a column's name as an underscore, so its models take either.
  bool has_underscores = false;
  // An imported model matches text exactly, as its own library does.
  bool has_exact_labels = false;
};

// Schema::locate without a Schema, for `width` expected columns. `wanted` holds their names, or is
// empty if they have none.
std::vector<size_t> locate_like(const Texts& wanted, size_t width, const Texts& names,
                                size_t count);

// Refuses a training table that is empty or past the limits.
void check_training_shape(size_t rows, size_t columns);

}  // namespace vectorforge
