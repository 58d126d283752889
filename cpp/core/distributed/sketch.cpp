#include "sketch.hpp"

#include "../data/limits.hpp"

#include "../support/order_statistic.hpp"

namespace vectorforge {

namespace {

// Stores the ranges in the sketch. Neighbours are joined, by ignoring ever more low bits of their
// values, until they are no more than the sketch's limit.
void coarsen(Span<const ValueRange> ranges, Sketch& sketch) {
  if (ranges.size == 0) return;
  const auto distance = [](const ValueRange& a, const ValueRange& b) {
    return bit_width(ordered_bits(a.low) ^ ordered_bits(b.low));
  };
  size_t neighbours_at[65] = {}, count = ranges.size;
  for (size_t i = 1; i < ranges.size; ++i) ++neighbours_at[distance(ranges[i - 1], ranges[i])];
  for (int shift = 0; shift <= sketch.shift; ++shift) count -= neighbours_at[shift];
  while (count > sketch.limit) count -= neighbours_at[++sketch.shift];

  std::vector<ValueRange> joined{ranges[0]};
  joined.reserve(count);
  for (size_t i = 1; i < ranges.size; ++i) {
    ValueRange& last = joined.back();
    if (distance(last, ranges[i]) > sketch.shift) {
      joined.push_back(ranges[i]);
    } else {
      last.high = std::max(last.high, ranges[i].high), last.count += ranges[i].count;
    }
  }
  sketch.ranges = std::move(joined);
}

}  // namespace

void Sketch::merge(const Sketch& other) {
  const auto middle = ranges.insert(ranges.end(), other.ranges.begin(), other.ranges.end());
  std::inplace_merge(ranges.begin(), middle, ranges.end(),
                     [](const ValueRange& a, const ValueRange& b) { return a.low < b.low; });
  shift = std::max(shift, other.shift);
  coarsen({ranges.data(), ranges.size()}, *this);
}

void Sketcher::fill(Span<Sketch> sketches, Span<double> values, Worker& worker) {
  Numbers lows{kMissing}, highs;
  for (const Sketch& sketch : sketches) lows.push_back(sketch.low), highs.push_back(sketch.high);
  lows.push_back(kMissing);
  size_t kept = 0;
  u32* ranks = ranks_.reserve(values.size);
  Limits(highs).locate(values.data, values.size, ranks);
  for (size_t i = 0; i < values.size; ++i) {
    const double value = values[kept] = values[i] + 0.0;
    kept += value >= lows[ranks[i]];
  }
  if (kept == 0) return;

  distinct_.assign(rank_column(number_column(values.data), kept, ranks, scratch_, worker), {});
  for (size_t i = 0; i < kept; ++i) {
    ValueRange& range = distinct_[ranks[i] - 1];
    range.low = range.high = values[i], ++range.count;
  }
  Span<const ValueRange> rest{distinct_.data(), distinct_.size()};
  for (Sketch& sketch : sketches) {
    size_t count = 0;
    while (count < rest.size && rest[count].low <= sketch.high) ++count;
    coarsen(rest.first(count), sketch);
    rest = rest.after(count);
  }
}

Numbers pack(const Sketches& sketches) {
  const auto real = [](auto whole) { return static_cast<double>(whole); };
  Numbers packed;
  size_t size = 0;
  for (const Sketch& sketch : sketches) size += 6 + 3 * sketch.ranges.size();
  packed.reserve(size);
  for (const auto& [feature, low, high, limit, shift, ranges] : sketches) {
    packed.insert(packed.end(),
                  {real(feature), low, high, real(limit), real(shift), real(ranges.size())});
    for (const ValueRange& range : ranges)
      packed.insert(packed.end(), {range.low, range.high, real(range.count)});
  }
  return packed;
}

Sketches unpack_sketches(Span<const double> packed) {
  const auto whole = [](double real) { return static_cast<size_t>(real); };
  Sketches sketches;
  for (const double* next = packed.begin(); next != packed.end();) {
    Sketch sketch{whole(next[0]), next[1], next[2], whole(next[3]), static_cast<int>(next[4])};
    sketch.ranges.resize(whole(next[5]));
    next += 6;
    for (ValueRange& range : sketch.ranges) range = {next[0], next[1], whole(next[2])}, next += 3;
    sketches.push_back(std::move(sketch));
  }
  return sketches;
}

}  // namespace vectorforge
