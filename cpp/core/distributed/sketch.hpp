// Summaries of a column's values, of bounded size, that can be made for each partition and merged.
#pragma once

#include "../data/column_encoder.hpp"

namespace vectorforge {

// `count` rows have values from `low` to `high`, both of which occur.
struct ValueRange {
  double low, high;
  size_t count;

  bool is_one_value() const { return low == high; }
};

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

// Calls found(i, k) for each of the values, where k of the ascending `limits` are below value i.
// Several searches run side by side and without branches, so that they wait for memory together.
template <class Found>
void locate_values(const Numbers& limits, Span<const double> values, Found found) {
  constexpr size_t kAtOnce = 8;
  const double* table = limits.data();
  for (size_t first = 0; first < values.size; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, values.size - first);
    double own[kAtOnce] = {};
    size_t below[kAtOnce] = {};
    std::copy_n(values.data + first, count, own);
    for (size_t length = limits.size(); length > 1; length -= length / 2) {
      const size_t half = length / 2;
#pragma GCC unroll 8
      for (size_t i = 0; i < kAtOnce; ++i) below[i] += half * (table[below[i] + half - 1] < own[i]);
    }
    for (size_t i = 0; i < count; ++i) found(first + i, below[i] + (table[below[i]] < own[i]));
  }
}

}  // namespace vectorforge
