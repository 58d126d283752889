#include "bin_filler.hpp"

namespace vectorforge {

Binning fill_bins(const std::vector<ValueRange>& ranges, size_t max_bins) {
  const auto least_distinct = [](const ValueRange& range) -> size_t {
    return range.low < range.high ? 2 : 1;
  };
  size_t rows = 0, later = 0;
  for (const ValueRange& range : ranges) rows += range.count, later += least_distinct(range);
  BinFiller filler(max_bins, rows);
  for (const ValueRange& range : ranges) {
    if (range.is_one_value()) filler.announce(range.count);
  }
  Binning result{{}, {}, Numbers(ranges.size(), kMissing)};
  for (size_t i = 0; i < ranges.size(); ++i) {
    const ValueRange& range = ranges[i];
    const size_t bin = filler.bin();
    later -= least_distinct(range);
    if (range.is_one_value()) {
      filler.place(range.count, later);
    } else {
      if (range.count > filler.space() || filler.is_common(range.count) ||
          filler.has_bin_for_each(later))
        result.doubtful.push_back(i);
      const double first_space = static_cast<double>(filler.space());
      size_t left = range.count;
      for (size_t space; left > (space = filler.space()); left -= space + 1)
        filler.pour(space), filler.place(1, max_bins);
      filler.pour(left);
      if (filler.bin() == bin + 1) result.starts[i] = first_space;
    }
    if (filler.bin() > bin) result.bins.push_back({range.low, range.high, 0});
    result.bins.back().high = range.high, result.bins.back().count += range.count;
  }
  return result;
}

}  // namespace vectorforge
