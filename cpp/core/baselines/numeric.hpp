// Reading and checking the numeric features of an array model (see stored.hpp).
#pragma once

#include "../data/schema.hpp"
#include "../support/matrix.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// A view of a table for a model that needs numeric features. It refuses categories, infinite values
// and, unless `allows_missing`, missing ones, with an error that names the column.
class NumericTable {
 public:
  NumericTable(const Table& table, const Schema& schema, std::string model, bool allows_missing);

  size_t rows() const { return table_.rows; }
  size_t width() const { return table_.columns.size(); }

  void read(size_t column, size_t first, size_t count, double* out) const;

  // Writes (x - centre) / scale for every cell.
  void standardize(const Numbers& centres, const Numbers& scales, const Runtime& runtime,
                   Matrix out) const;

  // Returns a row-major copy of the values.
  Numbers copy(const Runtime& runtime) const;

  // Throws for the first value of the column that is not allowed, if there is one.
  void check(size_t column) const;

 private:
  const Table& table_;
  const Schema& schema_;
  std::string model_;
  bool allows_missing_;
};

}  // namespace vectorforge
