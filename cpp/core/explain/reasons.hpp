// The columns that raise a row's score most, chosen from its SHAP values.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// A row has a list of reasons for each quantile or column of y. Of two classes the list is for the
// positive one, and of more for the predicted one. On a scorecard it is of the columns that lose
// most points.
class Reasons {
 public:
  // A list has up to `top` reasons, which is at most the number of columns.
  Reasons(const Model& model, size_t top);

  // Each list is the position of its class or other output, and then `top` times a column and its
  // SHAP value. The largest is first, and a tie goes to the earlier column. Spare places hold -1.
  size_t width() const { return lists_.size() * (1 + 2 * top_); }
  bool needs_classes() const;
  // `values` are from `explain`. `classes` are the predictions, if they are needed.
  void write(Matrix values, Matrix classes, size_t rows, Matrix out) const;

 private:
  struct List {
    size_t output;  // or the first of the classes that the prediction chooses among
    bool is_predicted;
  };

  void add_classes(const Classes& classes, size_t first);

  const size_t top_, columns_, outputs_;
  const double sign_;
  std::vector<List> lists_;
};

}  // namespace vectorforge
