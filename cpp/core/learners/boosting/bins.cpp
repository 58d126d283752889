#include "bins.hpp"

#include "../../tree/partitioner.hpp"

namespace vectorforge {

namespace {

constexpr size_t kBlockWidth = 8;
// Below this many values, a histogram is done before a second thread could join in.
constexpr size_t kMinValuesToShareHistogram = 16384;

// Returns the bin of each rank, given the number of rows at each rank. A value that is common
// enough gets a bin of its own, and a rank without rows joins the bin below it.
std::vector<u8> assign_bins(const std::vector<u32>& counts, size_t max_bins) {
  size_t rows = 0, distinct = 0;
  for (size_t rank = 1; rank < counts.size(); ++rank)
    rows += counts[rank], distinct += counts[rank] > 0;
  const size_t all_rows = rows;
  const auto is_common = [&](size_t count) { return count * max_bins >= all_rows; };
  size_t common = 0;
  for (size_t rank = 1; rank < counts.size(); ++rank) {
    if (counts[rank] && is_common(counts[rank])) rows -= counts[rank], ++common;
  }

  // `rows`, `common` and `distinct` count what is still to be placed.
  std::vector<u8> bins(counts.size());
  size_t bin = 0, room = 0, filled = 0;
  for (size_t rank = 1; rank < counts.size(); ++rank) {
    const size_t count = counts[rank], free = max_bins - bin;
    bins[rank] = static_cast<u8>(std::max<size_t>(1, bin));
    if (count == 0) continue;
    if (free > 0 && (2 * filled + count > 2 * room || distinct <= free || is_common(count))) {
      ++bin, filled = 0;
      room = is_common(count) ? 0 : divide_up(rows, free - std::min(common, free - 1));
    }
    bins[rank] = static_cast<u8>(bin);
    filled += count, --distinct;
    is_common(count) ? --common : rows -= count;
  }
  return bins;
}

template <size_t Width>
void add_block(const u8* block, Span<const u32> rows, const GradientSum* sums,
               GradientSum* const* starts) {
  constexpr size_t kAhead = 16;
  GradientSum* histograms[Width];
  std::copy_n(starts, Width, histograms);
  const auto add = [&](size_t row) {
    const GradientSum term = sums[row];
    u64 bins;
    std::memcpy(&bins, block + row * kBlockWidth, sizeof bins);
#pragma GCC unroll 8
    for (size_t j = 0; j < Width; ++j) histograms[j][bins >> 8 * j & 0xff] += term;
  };
  size_t i = 0;
  for (; i + kAhead < rows.size; ++i) {
    __builtin_prefetch(block + size_t{rows[i + kAhead]} * kBlockWidth);
    __builtin_prefetch(sums + rows[i + kAhead]);
    add(rows[i]);
  }
  for (; i < rows.size; ++i) add(rows[i]);
}

}  // namespace

BinnedTable::BinnedTable(const TrainingSet& data, const Weights& weights, size_t max_bins,
                         ThreadPool& pool)
    : rows_(data.table.rows), features_(data.features()) {
  const size_t count = features_.size();
  const std::vector<u32> rows = weighted_rows(weights, rows_);
  columns_.reserve(count * rows_);
  pool.for_each(pool.caller(), count, [&](Worker& worker, size_t j) {
    features_[j] = bin_feature(data, j, {rows.data(), rows.size()}, max_bins);
    worker.tick(rows_);
  });
  for (Bins& feature : features_) {
    feature.offset = histogram_size_;
    histogram_size_ += std::max<size_t>(1, feature.count);
  }

  // Blocks of equal width, in a number that the threads can share evenly.
  const size_t sharers = std::min<size_t>(pool.size(), 4);
  const size_t blocks = std::min(count, divide_up(count, kBlockWidth * sharers) * sharers);
  for (size_t block = 0; block <= blocks; ++block) block_starts_.push_back(count * block / blocks);
  blocks_.reserve(blocks * rows_ * kBlockWidth);
  pool.for_each(pool.caller(), blocks, [&](Worker& worker, size_t block) {
    u8* out = blocks_.data() + block * rows_ * kBlockWidth;
    for (size_t j = block_starts_[block]; j < block_starts_[block + 1]; ++j, ++out) {
      const u8* bins = column(j);
      for (size_t row = 0; row < rows_; ++row) out[row * kBlockWidth] = bins[row];
      worker.tick(rows_);
    }
  });
}

BinnedTable::Bins BinnedTable::bin_feature(const TrainingSet& data, size_t feature,
                                           Span<const u32> rows, size_t max_bins) {
  const RankView ranks = data.ranks.view();
  const u32 highest = ranks.highest(feature);
  u8* out = columns_.data() + feature * rows_;
  Bins bins;
  if (data.has_many_categories(feature) || (data.is_categorical(feature) && highest > kMaxBins)) {
    std::fill_n(out, rows_, u8{0});
    return bins;
  }
  const u32* rank_of = ranks.data() + ranks.offset(feature);
  const size_t stride = ranks.stride();
  if (data.is_categorical(feature)) {
    for (size_t row = 0; row < rows_; ++row) out[row] = static_cast<u8>(rank_of[row * stride]);
    bins.count = highest + 1;
    return bins;
  }
  std::vector<u32> counts(size_t{highest} + 1), example(counts.size()), row_ranks(rows_);
  for (u32 row = 0; row < rows_; ++row) example[row_ranks[row] = rank_of[row * stride]] = row;
  for (const u32 row : rows) ++counts[row_ranks[row]];
  const std::vector<u8> bin_of = assign_bins(counts, max_bins);
  for (size_t row = 0; row < rows_; ++row) out[row] = bin_of[row_ranks[row]];

  std::vector<u32> first{0}, last{0};
  for (u32 rank = 1; rank <= highest; ++rank) {
    if (counts[rank] == 0) continue;
    if (bin_of[rank] == first.size()) first.push_back(rank), last.push_back(rank);
    last.back() = rank;
  }
  bins.count = first.size();
  for (size_t bin = 0; bin < bins.count; ++bin) {
    bins.lowest.push_back(data.table.columns[feature].at(example[first[bin]]));
    bins.highest.push_back(data.table.columns[feature].at(example[last[bin]]));
    const u32 top = bin + 1 < bins.count ? first[bin + 1] - 1 : highest;
    bins.reach.push_back(data.table.columns[feature].at(example[top]));
  }
  return bins;
}

double BinnedTable::threshold(size_t feature, size_t bin_below, size_t bin_above) const {
  const Bins& bins = features_[feature];
  if (bin_above == bins.count) return kInfinity;
  return threshold_between(bins.highest[bin_below], bins.lowest[bin_above]);
}

size_t BinnedTable::first_bin_above(size_t feature, double threshold, bool& is_mixed) const {
  const Bins& bins = features_[feature];
  const auto found = std::upper_bound(bins.reach.begin() + 1, bins.reach.end(), threshold);
  const size_t bin = static_cast<size_t>(found - bins.reach.begin());
  is_mixed = bin < bins.count && bins.lowest[bin] <= threshold;
  return bin;
}

void BinnedTable::sum_rows(Span<const u32> rows, const GradientSum* sums, GradientSum* histogram,
                           GradientSum* subtract_from, Worker& worker) const {
  static constexpr decltype(&add_block<1>) kAdders[] = {add_block<1>, add_block<2>, add_block<3>,
                                                        add_block<4>, add_block<5>, add_block<6>,
                                                        add_block<7>, add_block<8>};
  const auto sum_block = [&](Worker& helper, size_t block) {
    const size_t first = block_starts_[block], last = block_starts_[block + 1];
    const size_t begin = offset(first),
                 end = last < features_.size() ? offset(last) : histogram_size_;
    GradientSum* starts[kBlockWidth];
    for (size_t j = first; j < last; ++j) starts[j - first] = histogram + offset(j);
    std::memset(histogram + begin, 0, (end - begin) * sizeof(GradientSum));
    kAdders[last - first - 1](blocks_.data() + block * rows_ * kBlockWidth, rows, sums, starts);
    for (size_t bin = begin; subtract_from && bin < end; ++bin)
      subtract_from[bin] -= histogram[bin];
    helper.tick(rows.size * (last - first) + end - begin);
  };
  const size_t blocks = block_starts_.size() - 1;
  if (rows.size * features_.size() >= kMinValuesToShareHistogram && worker.pool.has_idle()) {
    return worker.pool.for_each(worker, blocks, sum_block);
  }
  for (size_t block = 0; block < blocks; ++block) sum_block(worker, block);
}

}  // namespace vectorforge
