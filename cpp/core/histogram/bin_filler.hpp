// The rule that puts a numeric column's values into bins.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// Takes the distinct values in ascending order, each with its number of rows. A value that is
// common enough gets a bin of its own, and the others share the remaining bins evenly.
class BinFiller {
 public:
  BinFiller(size_t max_bins, size_t rows) : max_bins_(max_bins), all_rows_(rows), rows_(rows) {}

  bool is_common(size_t count) const { return count * max_bins_ >= all_rows_; }
  // Every value, or at least every common one, must be announced before the first is placed.
  void announce(size_t count) {
    if (count && is_common(count)) rows_ -= count, ++common_;
  }

  // Returns whether the value starts a bin. `later` distinct values come after it.
  bool place(size_t count, size_t later) {
    const size_t free = max_bins_ - bin_;
    const bool starts = free > 0 && (2 * filled_ + count > 2 * room_ || has_bin_for_each(later) ||
                                     is_common(count));
    if (starts) {
      ++bin_, filled_ = 0;
      room_ = is_common(count) ? 0 : divide_up(rows_, free - std::min(common_, free - 1));
    }
    filled_ += count;
    is_common(count) ? --common_ : rows_ -= count;
    return starts;
  }
  // The bin of the latest value, counting from 1.
  size_t bin() const { return bin_; }

  // Whether enough bins are left to give one to this value and to each of the `later` ones.
  bool has_bin_for_each(size_t later) const { return later < max_bins_ - bin_; }
  // How many more rows of uncommon values fit in the latest bin before a new one must start, unless
  // `has_bin_for_each` starts one sooner. `pour` adds up to that many rows in one step.
  size_t space() const { return bin_ == max_bins_ ? rows_ : room_ - std::min(room_, filled_); }
  void pour(size_t count) { filled_ += count, rows_ -= count; }

 private:
  const size_t max_bins_, all_rows_;
  size_t rows_;        // the rows of uncommon values that are still to be placed
  size_t common_ = 0;  // the common values that are still to be placed
  size_t bin_ = 0, room_ = 0, filled_ = 0;
};

// `count` rows have values from `low` to `high`, both of which occur. They are NaN if they have not
// been looked at.
struct ValueRange {
  double low, high;
  size_t count;

  bool is_one_value() const { return low == high; }
};

struct Binning {
  std::vector<ValueRange> bins;
  // The ranges that must be seen in more detail, since a bin may start inside them. If there are
  // none, the bins are final.
  std::vector<size_t> doubtful;
  // For a range in which exactly one bin is expected to start, how many of the range's rows come
  // before that start. For any other range it is NaN.
  Numbers starts;
};

// Applies that rule to ascending ranges of values, for a column that has not been sorted. It
// assumes that a range of several values has no ties, so the bins from such a range on are an
// estimate.
Binning fill_bins(const std::vector<ValueRange>& ranges, size_t max_bins);

}  // namespace vectorforge
