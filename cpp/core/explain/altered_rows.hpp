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

  // The predictions under each of a series of changes to the same columns. Idle workers join in.
  std::vector<Numbers> predict_series(const std::vector<std::vector<Change>>& series, Output output,
                                      Worker& worker) const;
  // A copy of some consecutive rows.
  AlteredRows part(size_t first, size_t count) const;

 private:
  // The table as some changes leave it.
  struct View {
    std::vector<Numbers> derived;
    std::vector<u32> changed_features;
    GridReader reader;
  };

  AlteredRows(const AlteredRows& whole, const std::vector<u32>& rows)
      : model_(whole.model_), table_(pick_rows(whole.table_, rows)) {}

  // The derived features that the changes alter. The others are empty.
  std::vector<Numbers> derive(const std::vector<Change>& changes) const;
  View view(const std::vector<Change>& changes) const;
  Numbers make_results(Output output) const;
  void predict_main(const View& view, Output output, const Numbers& offsets, Numbers& results,
                    Worker& worker) const;
  void predict_fallbacks(const View& view, Output output, const Numbers& offsets, Numbers& results,
                         Worker& worker) const;

  const Model& model_;
  Table table_;
};

}  // namespace vectorforge
