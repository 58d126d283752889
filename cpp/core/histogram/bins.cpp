#include "bins.hpp"

#include "../tree/partitioner.hpp"
#include "bin_filler.hpp"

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
  if (!are_levels) return threshold_between(highest[below], lowest[above]);
  const size_t middle = (below + above) / 2;
  return (below + above) % 2 ? threshold_between(highest[middle], lowest[middle + 1])
                             : highest[middle];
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

  // One pass finds a cell with each rank that is an edge. Those are few, so a bit marks them.
  const auto top = [&](size_t bin) {
    return bin + 1 < count ? first[bin + 1] - 1 : static_cast<u32>(counts.size() - 1);
  };
  std::vector<bool> is_wanted(counts.size());
  bool reaches_further = false;
  for (size_t bin = 1; bin < count; ++bin) {
    is_wanted[first[bin]] = is_wanted[last[bin]] = is_wanted[top(bin)] = true;
    reaches_further |= top(bin) != last[bin];
  }
  // Two kinds of rank have no cell: a sparse table's zeros, whose value is the 0 that the edges
  // start as, and an unused level, whose value follows from its rank.
  BinEdges& edges = edges_[feature];
  edges.lowest.resize(count), edges.highest.resize(count),
      edges.reach.resize(reaches_further ? count : 0);
  edges.are_levels = are_levels;
  for (size_t bin = 1; are_levels && bin < edges.reach.size(); ++bin)
    edges.reach[bin] = top(bin) - 1;
  for (size_t i = 0; i < ranks.size; ++i) {
    const u32 rank = ranks[i];
    if (!is_wanted[rank]) continue;
    is_wanted[rank] = false;
    const size_t bin = bin_of[rank];
    const double value = value_at(i);
    if (rank == first[bin]) edges.lowest[bin] = value;
    if (rank == last[bin]) edges.highest[bin] = value;
    if (rank == top(bin) && reaches_further) edges.reach[bin] = value;
  }
  return bin_of;
}

void BinnedTable::adopt(size_t feature, const BinnedColumn& column) {
  set_bins(feature, column.count);
  columns_[feature] = column.bins.data(), edges_[feature] = column.edges;
  adopted_.resize(columns_.size());
  adopted_[feature] = &column;
}

void BinnedTable::place_features() {
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
}

double BinnedTable::threshold(size_t feature, size_t bin_below, size_t bin_above) const {
  if (bin_above == bins(feature)) return kInfinity;
  return edges_[feature].threshold(bin_below, bin_above);
}

size_t BinnedTable::first_bin_above(size_t feature, double threshold, bool& is_mixed) const {
  const BinEdges& edges = edges_[feature];
  const Numbers& reach = edges.reach.empty() ? edges.highest : edges.reach;
  const size_t bin = static_cast<size_t>(
      std::upper_bound(reach.begin() + 1, reach.end(), threshold) - reach.begin());
  is_mixed = bin < reach.size() && edges.lowest[bin] <= threshold;
  return bin;
}

void BinnedTable::read(size_t feature, Span<const u32> rows, u32* out) const {
  const u8* bins = column(feature);
#pragma GCC unroll 4
  for (size_t i = 0; i < rows.size; ++i) out[i] = bins[rows[i]];
}

}  // namespace vectorforge
