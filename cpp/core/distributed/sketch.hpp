// Summaries of a column's values, of bounded size, that can be made for each partition and merged.
#pragma once

#include "../data/column_encoder.hpp"
#include "../histogram/bin_filler.hpp"

namespace vectorforge {

// The values of one feature from `low` to `high`, in at most `limit` ascending ranges. While there
// are no more distinct values than that, each has a range of its own.
struct Sketch {
  size_t feature;
  double low, high;
  size_t limit;
  // Values share a range if their bits differ only in the last `shift`. So the ranges of two
  // partitions never overlap unless they belong together.
  int shift = 0;
  std::vector<ValueRange> ranges{};

  // Adds the rows of a sketch of the same span.
  void merge(const Sketch& other);
};

// They are in order of feature, and then of value. Their spans do not overlap.
using Sketches = std::vector<Sketch>;

// Fills sketches from columns. It reuses its memory for each column, since fresh pages cost more
// than the work does.
class Sketcher {
 public:
  // Fills the empty sketches of one feature. Values that are missing or in no span are ignored, and
  // the others may be overwritten.
  void fill(Span<Sketch> sketches, Span<double> values, Worker& worker);

 private:
  EncoderScratch scratch_;
  Buffer<u32> ranks_;
  std::vector<ValueRange> distinct_;
};

// To and from the form in which the host sends them.
Numbers pack(const Sketches& sketches);
Sketches unpack_sketches(Span<const double> packed);

}  // namespace vectorforge
