// The arguments of a metric, and the checks that all metrics share.
#pragma once

#include "../data/table.hpp"

#include <optional>

namespace vectorforge {

// One vector that the user gave to a metric. Its values stay in the host's memory.
struct MetricVector {
  MetricVector() = default;

  // From a table of one column. `traits` may have an entry named after each field from
  // `is_boolean` on.
  MetricVector(Table table, Record traits);

  Column column;
  size_t rows = 0;

  // The column holds 0 and 1 for false and true.
  bool is_boolean = false;
  // The user chose the order of the column's levels, as in a factor or a Categorical.
  bool is_declared = false;
  // For levels that stand for numbers, the number of each.
  Numbers level_values;
  // For levels that stand for objects that only the host can sort, such as Python's intervals, the
  // rank of each among the levels of both y_true and y_pred.
  Numbers level_ranks;
  // For survival times, whether each ended in the event.
  Numbers events;
  // For grades of relevance, a number for the query of each.
  Numbers groups;
};

struct MetricInput {
  MetricVector y_true, y_pred;
  std::optional<MetricVector> sample_weight;
  // The class whose precision, recall or F1 is wanted.
  std::optional<MetricVector> positive;
};

// A numeric vector as consecutive doubles. They are copied only if the host holds them otherwise.
class ContiguousValues {
 public:
  explicit ContiguousValues(const MetricVector& vector);
  ContiguousValues(const ContiguousValues&) = delete;

  double operator[](size_t row) const { return values_[row]; }
  const double* data() const { return values_; }

 private:
  Numbers copy_;
  const double* values_;
};

bool has_missing(const MetricVector& vector);

// Throws unless y_true and y_pred have one length, at least one value, and no missing value.
void check_pair(const MetricInput& input);

// The checked weights, divided by the largest so that their sum cannot overflow. Empty if the user
// gave none.
Numbers relative_weights(const MetricInput& input);

}  // namespace vectorforge
