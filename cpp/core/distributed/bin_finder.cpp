#include "bin_finder.hpp"

#include "table_plan.hpp"

namespace vectorforge {

namespace {

// Asks for a finer view of a range. Its values are about evenly spread, so the value at `start`
// is very likely within a narrow window, which gets most of the detail.
void ask(size_t feature, const ValueRange& range, double start, size_t limit, Sketches& questions) {
  const double rows = static_cast<double>(range.count), margin = 2.5 * std::sqrt(rows);
  const auto value_at = [&](double row) {
    return range.low + (range.high - range.low) * std::clamp(row / rows, 0.0, 1.0);
  };
  const double low = value_at(start - margin),
               high = std::min(range.high, value_at(start + margin));
  if (range.count <= limit || !(low <= high))
    return questions.push_back({feature, range.low, range.high, limit});
  const size_t coarse = std::max<size_t>(4, limit / 16);
  if (range.low < low)
    questions.push_back({feature, range.low, std::nextafter(low, -kInfinity), coarse});
  questions.push_back({feature, low, high, 2 * limit});
  if (high < range.high)
    questions.push_back({feature, std::nextafter(high, kInfinity), range.high, coarse});
}

}  // namespace

BinFinder::BinFinder(const std::vector<u32>& features, size_t max_bins)
    : max_bins_(max_bins),
      budget_(std::clamp<size_t>((size_t{1} << 21) / (features.size() + 1), 8192, 65536)),
      known_(features.size()) {
  for (const u32 feature : features) bins_.push_back({feature, -kInfinity, kInfinity, budget_ / 4});
  questions_ = bins_;
}

void BinFinder::answer(const Sketches& filled) {
  questions_.clear();
  ++passes_;
  auto sketch = filled.begin();
  for (size_t column = 0; column < bins_.size(); ++column) {
    const auto is_next = [&] {
      return sketch != filled.end() && sketch->feature == bins_[column].feature;
    };
    if (!is_next()) continue;
    std::vector<ValueRange> ranges;
    if (passes_ == 1) ranges = sketch++->ranges;
    for (const ValueRange& range : known_[column]) {
      size_t rows = 0;
      const auto first = sketch;
      for (; is_next() && sketch->low <= range.high; ++sketch) {
        for (const ValueRange& part : sketch->ranges) ranges.push_back(part), rows += part.count;
      }
      if (sketch == first) ranges.push_back(range), rows = range.count;
      if (rows != range.count) reject_changed_partition();
    }
    known_[column] = std::move(ranges);
    ask_about(column);
  }
}

void BinFinder::ask_about(size_t column) {
  std::vector<ValueRange>& ranges = known_[column];
  Binning binning = fill_bins(ranges, max_bins_);
  if (binning.doubtful.empty()) {
    bins_[column].ranges = std::move(binning.bins), ranges = {};
    return;
  }
  // A tie that one pass uncovers shifts the ends of all later bins into neighbouring ranges. So
  // passes after the first also ask about the neighbours of each doubtful range.
  const size_t reach = passes_ == 1 ? 0 : std::min<size_t>(8, 2 * (passes_ - 1));
  std::vector<size_t> coarse, chosen;
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (!ranges[i].is_one_value()) coarse.push_back(i);
  }
  size_t next = 0;
  for (const size_t range : binning.doubtful) {
    const auto at =
        static_cast<size_t>(std::lower_bound(coarse.begin(), coarse.end(), range) - coarse.begin());
    for (next = std::max(next, at - std::min(at, reach));
         next <= at + reach && next < coarse.size(); ++next)
      chosen.push_back(coarse[next]);
  }
  const size_t limit = std::max<size_t>(8, budget_ / chosen.size());
  // Only the first pass guesses where in a range a bin starts. That guess assumes no ties, so a
  // range that is still in doubt afterwards has ties, and would defeat a second guess too.
  for (const size_t i : chosen)
    ask(bins_[column].feature, ranges[i], passes_ == 1 ? binning.starts[i] : kMissing, limit,
        questions_);
}

}  // namespace vectorforge
