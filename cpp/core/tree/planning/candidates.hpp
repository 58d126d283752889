// The splits of one column that a lookahead may try.
#pragma once

#include "planned_split.hpp"

namespace vectorforge {

class Candidates {
 public:
  // `greedy` is the column's best split by its own gain, and becomes the first candidate.
  Candidates(const BuildContext& context, Span<const u32> rows, const Split& greedy);

  // These two return the numbers of candidates that were not handed out before. The first gives up
  // to `count` that are spread over the column, after the greedy one. The second gives those near
  // an earlier one: nearer with each `round`, or with the missing values or one category moved.
  std::vector<size_t> spread(size_t count);
  std::vector<size_t> near(size_t candidate, size_t round);

  const PlannedSplit& operator[](size_t candidate) const { return listed_[candidate]; }

 private:
  // A distinct value of the node's rows.
  struct Value {
    u32 rank;
    size_t rows;
    i64 weight;
  };

  void add_cut(double share, bool missing_left, std::vector<size_t>& added);
  void add(PlannedSplit split, std::vector<size_t>& added);

  const size_t min_rows_, all_rows_;
  const bool is_categorical_, is_divisible_;
  const u32 feature_;
  // For numbers these are cumulative, and leave out the missing values. Categories are listed
  // heaviest first.
  std::vector<Value> values_;
  size_t missing_rows_ = 0;
  double step_ = 0.5;  // between the cuts that `spread` gave, as a share of the weight
  std::vector<PlannedSplit> listed_;
};

}  // namespace vectorforge
