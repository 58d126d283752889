// The names, kinds and categories of a model's columns.
#pragma once

#include "table.hpp"

namespace vectorforge {

inline constexpr size_t kMaxRows = 1'000'000'000;
inline constexpr size_t kMaxColumns = 10'000'000;

struct Feature {
  std::string name;
  Kind kind = Kind::number;
  Texts levels;

  bool operator==(const Feature& other) const {
    return name == other.name && kind == other.kind && levels == other.levels;
  }
};

// The columns that a model was fitted on, and how another table is matched to them.
struct Schema {
  // Learns the schema of a training table, and binds the table to it.
  static Schema learn(Table& table);

  // For each feature, its position among a table's `count` columns. `names` may be empty.
  std::vector<size_t> locate(const Texts& names, size_t count) const;

  // Checks the kinds of the located columns, and recodes their categories to this schema's levels.
  void bind(Table& table) const;

  std::vector<Feature> features;
  bool named = false;
};

// Schema::locate without a Schema, for `width` expected columns. `wanted` holds their names, or is
// empty if they have none.
std::vector<size_t> locate_like(const Texts& wanted, size_t width, const Texts& names,
                                size_t count);

// Refuses a training table that is empty or past the limits.
void check_training_shape(size_t rows, size_t columns);

}  // namespace vectorforge
