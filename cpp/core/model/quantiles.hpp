// Quantile regression forests (Meinshausen 2006).
#pragma once

#include "prediction.hpp"

namespace vectorforge {

// Sends every training row of positive weight down every tree, and notes where it ends. `rows`
// receives the row of each target.
KeptTargets keep_targets(const Ensemble& forest, const Table& table, const Target& target,
                         const Weights& weights, ThreadPool& pool, std::vector<u32>& rows);

// Fills in one tree's `members` and `starts`, given the node at which each target ends.
void group_by_leaf(const FlatTree& tree, const std::vector<u32>& leaves, std::vector<u32>& members,
                   std::vector<u32>& starts);

// Each tree spreads one vote over the targets in a row's leaf. The predictions are the quantiles of
// the targets, weighted by those votes, at the calibrated shares.
void predict_quantiles(const Ensemble& forest, const GridReader& reader, size_t rows,
                       const Numbers& quantiles, const Runtime& runtime, Matrix out);

}  // namespace vectorforge
