// A fitted tree model: making one, and asking it about rows.
#pragma once

#include "../learners/forest/forest.hpp"
#include "prediction.hpp"

namespace vectorforge {

// The class names that users know, in the order of Method.
const Texts& method_names();

// Never changes once it is made, so any number of threads may use it.
struct Model {
  Record parameters;  // in canonical form; an absent one is None or NULL, or played no part
  Schema schema;
  Classes classes;
  Ensemble ensemble;
  Record results;
  std::vector<u32> used_features;
  bool reads_only_numbers = false;

  const std::string& type() const { return method_names()[static_cast<size_t>(ensemble.method)]; }
  void find_used_features();
};

struct Fit {
  Model model;
  std::vector<u32> example_rows;  // a row of y for each class, which has the host's own label
};

struct FitRequest {
  std::string type;
  Record parameters;
  Examples training;
  std::optional<Examples> validation;  // for early stopping, with the training table's columns
  const Model* earlier = nullptr;      // a forest to grow on
  std::optional<TreeRange> part = {};  // the only trees of a forest to grow
};

Fit fit_model(FitRequest request, const Runtime& runtime);

// A single tree, pruned at `alpha`.
Model prune_model(const Model& model, const Record& arguments);

// The trees of all parts, in order, with the first part's parameters and results. Growing on from
// it adds what needs all the trees and all the rows, such as out-of-bag results.
Model join_forests(const std::vector<const Model*>& parts);

// One tree of a forest, as a model of its own.
Model member_tree(const Model& forest, size_t index);

// One call for rows of results. The host makes it, allocates `width()` numbers a row, and runs it.
class Query {
 public:
  // `name` is "value", "probability", "raw", "leaf", "quantiles" or "explanation". The arguments
  // are "ntrees" and "quantiles". The table has the model's columns, in the model's order.
  Query(const Model& model, const std::string& name, const Record& arguments, Table table);
  // The same for rows of the model's columns, if it reads only numbers.
  Query(const Model& model, const std::string& name, const Record& arguments, Grid grid,
        size_t rows);

  size_t rows() const { return table_.rows; }
  size_t width() const { return width_; }
  void run(const Runtime& runtime, Matrix out) const;

 private:
  enum class Kind { prediction, quantiles, explanation };

  void choose(const std::string& name, const Record& arguments);

  const Model& model_;
  Table table_;
  std::optional<Grid> grid_;  // in place of the table's columns
  Kind kind_ = Kind::prediction;
  Output output_ = Output::value;
  size_t rounds_, width_ = 0;
  Numbers quantiles_;
};

}  // namespace vectorforge
