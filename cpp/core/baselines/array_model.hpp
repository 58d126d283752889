// Fitting and using array models. An array model is any model that is not made of trees, such as a
// scaler, KNN or a linear model. Its whole state is a Record of named arrays (see stored.hpp).
#pragma once

#include "../data/schema.hpp"
#include "../data/target.hpp"
#include "../support/matrix.hpp"
#include "../support/thread_pool.hpp"
#include "split.hpp"
#include "stored.hpp"

namespace vectorforge {

// Returns the model's arrays, and under the prefix "fit." those that only the fit needs. For the
// linear models and PCA these are the columns' means, "fit.sd" and "fit.targets", and the host adds
// the rest.
Record fit_arrays(const std::string& type, const Record& parameters, Table table,
                  std::optional<LabelColumn> y, const Runtime& runtime);

// One prediction call, with a row of results for each row of a table: transformed values, centred
// values for the linear models and PCA, a cluster, or KNN's prediction or class probabilities.
class ArrayQuery {
 public:
  ArrayQuery(Record model, Table table, bool probabilities);

  size_t rows() const { return table_.rows; }
  size_t width() const;
  void run(const Runtime& runtime, Matrix out) const;

 private:
  void ask_neighbours(const Numbers& queries, const Runtime& runtime, Matrix out) const;

  Record model_;
  ArrayType type_;
  Schema schema_;
  Table table_;
  bool probabilities_;
};

// The first of `k_values` with the best accuracy on one seeded train/test split. One neighbour
// search serves every k.
double find_best_k(Table table, LabelColumn y, const Record& arguments, const Runtime& runtime);

// The columns with a variance above `eps`, or with more than one label.
std::vector<size_t> varying_columns(Table table, const Record& arguments, const Runtime& runtime);

}  // namespace vectorforge
