// The splitter that grows a boosted tree on one shard of a table, in step with the other shards.
#pragma once

#include "../histogram/histogram_splitter.hpp"

namespace vectorforge {

// The most that a node's histogram takes, in memory or in a message.
size_t histogram_bytes(const Schema& schema);

// How many nodes share a message, when a histogram takes that many bytes.
size_t nodes_in_message(size_t histogram_bytes);

std::unique_ptr<Splitter> make_shard_splitter(const BoostingSettings& settings, BoostedTree& tree,
                                              const BinnedTable& bins, HistogramPool& histograms);

}  // namespace vectorforge
