// Predictions for a table in which some columns are replaced.
#pragma once

#include "../model/model.hpp"
#include "../model/prediction.hpp"

namespace vectorforge {

// A table that is predicted many times over. Each prediction runs on the one thread that asks.
class AlteredRows {
 public:
  // Row i shows values[i * step] in that column.
  struct Change {
    u32 column;
    const double* values;
    size_t step;
    const std::vector<u32>* rows = nullptr;  // where the values come from, if they were shuffled
  };

  // It binds the table to the model's schema, and refuses one without rows.
  AlteredRows(const Model& model, Table table);

  size_t rows() const { return table_.rows; }
  Numbers column(size_t index) const;
  // The work of predicting every row once, for a ThreadPool.
  size_t work() const { return 4 * rows() * model_.ensemble.trees.size(); }

  // Output k of row i is at k * rows() + i. `offsets` may be empty.
  Numbers predict(const std::vector<Change>& changes, Output output, const Numbers& offsets,
                  Worker& worker) const;

 private:
  // The derived features that the changes alter. The others are empty.
  std::vector<Numbers> derive(const std::vector<Change>& changes) const;

  const Model& model_;
  Table table_;
};

}  // namespace vectorforge
