// Binning a long column of many distinct values, without sorting it.
#pragma once

#include "bins.hpp"

namespace vectorforge {

// The rows are counted by the top bits of their sort keys, which shows roughly where the bins end.
// Only the rows near those ends are then looked at and sorted, so the bins are those that sorting
// the whole column would give. Writes each row's bin.
BinEdges bin_by_keys(const Column& column, Span<const u32> keys, int key_bits,
                     const Weights& weights, size_t max_bins, u8* out, Worker& worker);

}  // namespace vectorforge
