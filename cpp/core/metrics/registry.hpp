// Every metric, by name. The public scores, a model's `score`, the out-of-bag score and early
// stopping all find theirs here. To add one, write a function and a row in registry.cpp.
#pragma once

#include "../objectives/objective.hpp"

namespace vectorforge {

// The order in which a metric adds up its rows. Model files store some scores, and so fix theirs.
enum class Summation {
  pairwise,  // the most accurate
  by_row,    // one after another, as the out-of-bag score does
  by_chunk   // as sum_over_rows does, which is the only one that spans a cluster
};

// One column of y beside its predictions. Rows of weight zero are left out. A caller fills in the
// fields that the metric takes.
struct Predictions {
  size_t rows;
  const Weights& weights;
  Summation summation = Summation::pairwise;
  const Shard* shard = &kWholeTable;

  // Errors are taken on y / 2^exponent, so that their squares stay in range. With `is_scaled`, the
  // predictions are in that unit already. R squared measures y's mean from `origin`.
  const double *actual = nullptr, *predicted = nullptr;
  int exponent = 0;
  bool is_scaled = false;
  double origin = 0;

  // Each row's class is a position among `classes`.
  size_t classes = 0;
  const u32* actual_class = nullptr;
  std::vector<u32> predicted_class{};
  std::optional<size_t> positive{};  // empty if no row has that class

  const Labels* survival = nullptr;  // the times, the events and their weights
  const Queries* queries = nullptr;
};

struct Metric {
  enum Takes {
    numbers,    // `actual` and `predicted`
    labels,     // `actual_class` and `predicted_class`
    one_label,  // those, and `positive`
    shares,  // `actual_class`, and in `predicted` a run of rows for each class, or for class 1 of 2
    risks,   // `survival`, and risks in `predicted`
    rankings  // `queries`, and scores in `predicted`
  };
  std::string name;
  Takes takes;
  double (*of)(const Predictions&);
  // Whether boosting's `metric` may name it. It must then be an error of numbers that is 0 at best,
  // or a score of classes or ranks that is 1 at best.
  bool stops_boosting = false;

  // Several columns of numbers or risks give their mean score. With several columns of labels, a
  // row is right if each of its labels is.
  double of_columns(std::vector<Predictions> columns) const;
};

const std::vector<Metric>& metrics();

// Throws if no metric has that name.
const Metric& find_metric(const std::string& name);

// How many rows have a class in y, in the predictions, and in both. A zero denominator gives 0.
struct ClassTotals {
  double actual = 0, predicted = 0, correct = 0;

  double precision() const { return predicted > 0 ? correct / predicted : 0; }
  double recall() const { return actual > 0 ? correct / actual : 0; }
  double f1() const { return correct > 0 ? correct / ((actual + predicted) / 2) : 0; }
};

}  // namespace vectorforge
