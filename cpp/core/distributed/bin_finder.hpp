// Finding the bins that a local fit would make, without sorting a column in one place.
//
// A first pass over the partitions sketches each whole column. That shows roughly where its bins
// end, and each further pass sketches only the ranges in which some bin does. Two to five passes
// bring those down to single values.
#pragma once

#include "sketch.hpp"

namespace vectorforge {

class BinFinder {
 public:
  BinFinder(const std::vector<u32>& features, size_t max_bins);

  // The empty sketches that the next pass must fill. There are none once all bins are known.
  const Sketches& questions() const { return questions_; }
  // Takes those sketches, filled from all partitions.
  void answer(const Sketches& filled);
  // In the end, a sketch for each feature whose ranges are its bins.
  const Sketches& bins() const { return bins_; }
  // About the most that the sketches of one pass take, for a table with that many rows.
  size_t most_bytes(size_t rows) const {
    return bins_.size() * std::min(budget_, rows) * sizeof(ValueRange);
  }

 private:
  void ask_about(size_t column);

  size_t max_bins_;
  size_t budget_;  // the most ranges that one pass may return for a feature
  size_t passes_ = 0;
  std::vector<std::vector<ValueRange>> known_;  // each unfinished feature's ranges so far
  Sketches questions_, bins_;
};

}  // namespace vectorforge
