#include "bins.hpp"

#include "../tree/partitioner.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Returns the bin of each rank, given the number of rows at each rank. A rank without rows joins
// the bin below it.
std::vector<u8> assign_bins(const std::vector<u32>& counts, size_t max_bins) {
  size_t rows = 0, distinct = 0;
  for (size_t rank = 1; rank < counts.size(); ++rank)
    rows += counts[rank], distinct += counts[rank] > 0;
  BinFiller filler(max_bins, rows);
  for (size_t rank = 1; rank < counts.size(); ++rank) filler.announce(counts[rank]);
  std::vector<u8> bins(counts.size());
  for (size_t rank = 1; rank < counts.size(); ++rank) {
    if (counts[rank]) filler.place(counts[rank], --distinct);
    bins[rank] = static_cast<u8>(std::max<size_t>(1, filler.bin()));
  }
  return bins;
}

}  // namespace

// An ordered column is cut halfway along the levels that rows have, so a level that no row has does
// not change the model.
double BinEdges::threshold(size_t below, size_t above) const {
  const auto after = [&](size_t bin) { return threshold_between(highest[bin], lowest[bin + 1]); };
  if (are_levels)
    return (below + above) % 2 ? after((below + above) / 2) : highest[(below + above) / 2];
  const double halfway = threshold_between(highest[below], lowest[above]);
  const size_t bin = above == below + 1 ? above : first_bin_above(halfway);
  if (lowest[bin] > halfway) return halfway;
  return after(halfway < midpoint(lowest[bin], highest[bin]) ? bin - 1 : bin);
}

size_t BinEdges::first_bin_above(double threshold) const {
  return static_cast<size_t>(std::upper_bound(highest.begin() + 1, highest.end(), threshold) -
                             highest.begin());
}

BinEdges edges_of(const std::vector<ValueRange>& bins) {
  BinEdges edges{{0}, {0}};
  for (const ValueRange& bin : bins)
    edges.lowest.push_back(bin.low), edges.highest.push_back(bin.high);
  return edges;
}

std::vector<u8> BinnedTable::bin_numbers(size_t feature, const std::vector<u32>& counts,
                                         size_t max_bins, Span<const u32> ranks,
                                         const std::function<double(size_t)>& value_at,
                                         bool are_levels) {
  const std::vector<u8> bin_of = assign_bins(counts, max_bins);
  std::vector<u32> first{0}, last{0};
  for (u32 rank = 1; rank < counts.size(); ++rank) {
    if (counts[rank] == 0) continue;
    if (bin_of[rank] == first.size()) first.push_back(rank), last.push_back(rank);
    last.back() = rank;
  }
  const size_t count = first.size();
  set_bins(feature, count);

  // One pass finds a cell with each rank that is an edge.
  std::vector<u8> is_wanted(counts.size());
  size_t wanted = 0;
  for (size_t bin = 1; bin < count; ++bin)
    is_wanted[first[bin]] = is_wanted[last[bin]] = 1, wanted += 1 + (first[bin] != last[bin]);
  // A sparse table's zeros have no cell. Their value is the 0 that the edges start as.
  BinEdges& edges = edges_[feature] = {Numbers(count), Numbers(count), are_levels};
  for (size_t i = 0; wanted > 0 && i < ranks.size; ++i) {
    const u32 rank = ranks[i];
    if (!is_wanted[rank]) continue;
    is_wanted[rank] = 0, --wanted;
    const size_t bin = bin_of[rank];
    if (rank == first[bin]) edges.lowest[bin] = value_at(i);
    if (rank == last[bin]) edges.highest[bin] = value_at(i);
  }
  return bin_of;
}

void BinnedTable::adopt(size_t feature, const BinnedColumn& column) {
  set_bins(feature, column.count);
  columns_[feature] = column.bins.data(), edges_[feature] = column.edges;
}

void BinnedTable::place_features() {
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
}

double BinnedTable::threshold(size_t feature, size_t bin_below, size_t bin_above) const {
  if (bin_above == bins(feature)) return kInfinity;
  return edges_[feature].threshold(bin_below, bin_above);
}

void BinnedTable::read(size_t feature, Span<const u32> rows, u32* out) const {
  const u8* bins = column(feature);
  // The hardware fetches rows that lie close together by itself.
  constexpr size_t kAhead = 96, kClose = 8;
  size_t i = 0;
  if (rows.size > kAhead && rows[rows.size - 1] - rows[0] > kClose * rows.size) {
#pragma GCC unroll 4
    for (; i < rows.size - kAhead; ++i)
      __builtin_prefetch(bins + rows[i + kAhead]), out[i] = bins[rows[i]];
  }
#pragma GCC unroll 4
  for (; i < rows.size; ++i) out[i] = bins[rows[i]];
}

}  // namespace vectorforge
