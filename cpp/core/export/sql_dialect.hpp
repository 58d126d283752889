// How each database spells numbers, text and names.
#pragma once

#include "../data/schema.hpp"

namespace vectorforge {

class SqlDialect {
 public:
  enum Engine { duckdb, sqlite, postgresql };

  explicit SqlDialect(const std::string& name);

  // A double with exactly that value, or NULL for NaN.
  //
  // SQLite compares each constant with all earlier ones as it compiles, which takes minutes for a
  // large model. Given any `column`, the number mentions it to no effect, and so is not a constant.
  std::string number(double value, const std::string& column = "") const;
  std::string text(const std::string& value) const;
  static std::string identifier(const std::string& name);

  // Refuses names that the engine would not tell apart, or would cut short.
  void check_names(const Texts& inputs, const Texts& outputs) const;

  // Throws an error that names the limit, if `count` is above it.
  void check_limit(size_t count, size_t limit, const std::string& what) const;

  Engine engine;
  std::string title;
  size_t most_columns;
  static constexpr size_t kMostTests = 500'000;
  // Ends a subquery so that the planner computes its columns once, and does not copy their
  // expressions to each place that uses them.
  std::string fence;
};

}  // namespace vectorforge
