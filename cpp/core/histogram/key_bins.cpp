#include "key_bins.hpp"

#include "../data/limits.hpp"

namespace vectorforge {

namespace {

// Bucket 0 has the missing values, and each other one a run of keys.
class KeyBuckets {
 public:
  KeyBuckets(const Column& column, Span<const u32> keys, int key_bits, const Weights& weights)
      : column_(column),
        keys_(keys),
        weights_(weights),
        shift_(key_bits - std::min(16, bit_width(keys.size) - 3)),
        counts_((size_t{1} << (key_bits - shift_)) + 1) {
    for_each_row([counts = counts_.data(), &weights](size_t row, size_t bucket) {
      counts[bucket] += weights[row] > 0;
    });
    ranges_.reserve(counts_.size()), buckets_.reserve(counts_.size());
    for (u32 bucket = 1; bucket < counts_.size(); ++bucket) {
      if (counts_[bucket])
        ranges_.push_back({kMissing, kMissing, counts_[bucket]}), buckets_.push_back(bucket);
    }
  }

  // Each is a bucket that has not been opened, or one value of a bucket that has.
  const std::vector<ValueRange>& ranges() const { return ranges_; }
  bool is_closed(size_t range) const { return std::isnan(ranges_[range].low); }

  // Replaces the closed ones among the flagged ranges with their values.
  void open(const std::vector<u8>& is_wanted) {
    std::vector<u32> next(counts_.size());
    std::vector<u8> opens(counts_.size());
    size_t count = 0;
    for (size_t i = 0; i < ranges_.size(); ++i) {
      if (is_wanted[i] && is_closed(i))
        opens[buckets_[i]] = 1, next[buckets_[i]] = static_cast<u32>(count),
        count += ranges_[i].count;
    }
    Numbers values(count);
    const size_t earlier = opened_rows_.size();
    find_rows(opens.data(), count);
    constexpr size_t kAhead = 32;
    for (size_t k = earlier; k < opened_rows_.size(); ++k) {
      if (k + kAhead < opened_rows_.size())
        __builtin_prefetch(column_.address(opened_rows_[k + kAhead])),
            __builtin_prefetch(&keys_[opened_rows_[k + kAhead]]);
      const u32 row = opened_rows_[k];
      values[next[bucket_of(keys_[row], shift_)]++] =
          opened_values_.emplace_back(column_.at(row) + 0.0);
    }

    std::vector<ValueRange> ranges;
    std::vector<u32> buckets;
    ranges.reserve(ranges_.size() + count), buckets.reserve(ranges_.size() + count);
    for (size_t i = 0; i < ranges_.size(); ++i) {
      const u32 bucket = buckets_[i];
      if (opens[bucket]) {
        double *end = values.data() + next[bucket], *begin = end - ranges_[i].count;
        if (!std::is_sorted(begin, end)) std::sort(begin, end);
        for (const double* value = begin; value < end; ++value) {
          if (value == begin || *value != value[-1]) ranges.push_back({*value, *value, 0});
          ++ranges.back().count;
        }
      } else {
        ranges.push_back(ranges_[i]);
      }
      while (buckets.size() < ranges.size()) buckets.push_back(bucket);
    }
    ranges_ = std::move(ranges), buckets_ = std::move(buckets);
  }

  // No closed bucket may lie in two bins.
  void write_bins(const std::vector<ValueRange>& bins, u8* out) const {
    std::vector<u8> bin_of(counts_.size());
    for (size_t bucket = 1, bin = 0, rows = 0, end = 0; bucket < counts_.size();
         rows += counts_[bucket++]) {
      while (bin < bins.size() && end <= rows) end += bins[bin++].count;
      bin_of[bucket] = static_cast<u8>(bin);
    }
    for_each_row([out, bin = bin_of.data()](size_t row, size_t bucket) { out[row] = bin[bucket]; });
    Numbers highest;
    for (const ValueRange& bin : bins) highest.push_back(bin.high);
    std::vector<u32> places(opened_rows_.size());
    Limits(highest).locate(opened_values_.data(), places.size(), places.data());
    for (size_t k = 0; k < places.size(); ++k) out[opened_rows_[k]] = static_cast<u8>(places[k]);
  }

 private:
  static size_t bucket_of(u32 key, int shift) { return (key + (u64{1} << shift) - 1) >> shift; }

  template <class Visit>
  void for_each_row(Visit visit) const {
    const Span<const u32> keys = keys_;
    const int shift = shift_;
#pragma GCC unroll 4
    for (size_t row = 0; row < keys.size; ++row) visit(row, bucket_of(keys[row], shift));
  }

  void find_rows(const u8* opens, size_t count) {
    const size_t end = opened_rows_.size() + count;
    opened_rows_.resize(end + 1);
    u32* next = &opened_rows_[end - count];
    for_each_row([&next, opens, &weights = weights_](size_t row, size_t bucket) {
      *next = static_cast<u32>(row), next += opens[bucket] & (weights[row] > 0);
    });
    opened_rows_.resize(end);
  }

  const Column& column_;
  const Span<const u32> keys_;
  const Weights& weights_;
  const int shift_;
  std::vector<u32> counts_;  // of the rows of positive weight, by bucket
  std::vector<ValueRange> ranges_;
  std::vector<u32> buckets_;  // by range
  std::vector<u32> opened_rows_;
  Numbers opened_values_;
};

// The ranges in which a bin may start, and the closed ones at which a bin starts or ends.
std::vector<size_t> ranges_to_open(const KeyBuckets& buckets, const Binning& binning) {
  std::vector<size_t> wanted = binning.doubtful;
  const std::vector<ValueRange>& ranges = buckets.ranges();
  size_t next = 0;
  for (const ValueRange& bin : binning.bins) {
    if (buckets.is_closed(next)) wanted.push_back(next);
    for (size_t rows = 0; rows < bin.count;) rows += ranges[next++].count;
    if (buckets.is_closed(next - 1)) wanted.push_back(next - 1);
  }
  return wanted;
}

}  // namespace

BinEdges bin_by_keys(const Column& column, Span<const u32> keys, int key_bits,
                     const Weights& weights, size_t max_bins, u8* out, Worker& worker) {
  KeyBuckets buckets(column, keys, key_bits, weights);
  // A tie that one pass uncovers shifts the ends of all later bins, so each pass reaches further.
  for (size_t reach = 0;; reach = 4 * reach + 2) {
    worker.tick(keys.size);
    const Binning binning = fill_bins(buckets.ranges(), max_bins);
    const std::vector<size_t> wanted = ranges_to_open(buckets, binning);
    if (wanted.empty()) return buckets.write_bins(binning.bins, out), edges_of(binning.bins);
    std::vector<u8> is_wanted(buckets.ranges().size());
    for (const size_t i : wanted)
      std::fill(&is_wanted[i - std::min(i, reach)],
                is_wanted.data() + std::min(is_wanted.size(), i + reach + 1), u8{1});
    buckets.open(is_wanted);
  }
}

}  // namespace vectorforge
