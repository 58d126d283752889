// One sequence of boosted trees, and the scores that it gives the training table.
#pragma once

#include "../histogram/histogram_splitter.hpp"
#include "../histogram/routing.hpp"
#include "../tree/DecisionTree.hpp"

namespace vectorforge {

// What a worker of a cluster has in place of the table's columns.
struct ShardBins {
  const std::vector<BinnedColumn>& columns;
  // The splitter that sums histograms over all shards, or the ordinary one if there is only one.
  decltype(&make_histogram_splitter) make_splitter;
};

using NewObjective = std::function<std::unique_ptr<Objective>()>;

// What all boosters of one fit share.
class BoostingData {
 public:
  // The bins are made from the rows of positive weight. A `max_bins` of kUnlimited makes none.
  // `binned` is null except on a cluster.
  BoostingData(const Table& table, const Schema& schema, const Labels& labels, NewObjective make,
               size_t max_bins, const ShardBins* binned, ThreadPool& pool);

  const TrainingSet set;
  const Weights weights;
  const size_t weighted_rows;  // those of positive weight, on all shards
  const std::unique_ptr<BinnedTable> bins;
  const decltype(&make_histogram_splitter) make_splitter;
  HistogramPool histograms;
  std::vector<SumScratch> scratch;  // one for each worker

  // Each booster needs an objective of its own. Any thread may call this.
  const NewObjective new_objective;
};

struct BoosterOptions {
  TreeOptions tree;
  double learning_rate = 0;
  double l2 = 0;    // in the units of the objective and of the weights
  size_t cuts = 0;  // see BoostingSettings
  // If this is below 1, a large table's trees are grown on at most about that share of the training
  // rows, drawn by the size of their gradients. Every round must then have all of those rows, and
  // the leaves are fitted to all. The objective must not refit its leaves.
  double searched_share = 1;
  std::shared_ptr<const InteractionGroups> interactions;
  std::shared_ptr<const std::vector<u8>> unused;  // see BoostingSettings
};

// The rows that the trees of one round learn from, ascending.
struct RoundRows {
  Span<const u32> drawn;
  size_t drawn_elsewhere = 0;  // on the other shards of a cluster
};

class Booster {
 public:
  // `rows` has the initial scores. It and the other arguments must outlive the booster.
  // If it `is_alone`, it is the only one at work, on the calling thread.
  Booster(BoostingData& data, const Objective& objective, ScoredRows& rows, const Weights& weights,
          bool is_alone, Worker& worker);
  Booster(const Booster&) = delete;

  // Applies to the rounds that follow.
  void configure(const BoosterOptions& options);

  // Grows a tree for each output, and adds it to the scores. The rows' predictions and the
  // objective must be up to date.
  std::vector<FlatTree> grow_round(const RoundRows& rows, Random random, Worker& worker);

 private:
  // With one output, or on a shard, all workers grow the same tree. Otherwise each grows its own.
  BoostedTree& tree_of(size_t worker) { return growing_[growing_.size() == 1 ? 0 : worker]; }
  FlatTree grow_tree(const RoundRows& rows, size_t output, Random random, Worker& worker);
  void compute_gradients(BoostedTree& tree, const RoundRows& rows, Random random, Worker& worker);

  BoostingData& data_;
  const Objective& objective_;
  ScoredRows& rows_;
  const bool is_alone_;
  const size_t first_chunk_;  // of this shard, in the whole table
  const double negligible_;   // a thousandth of a typical hessian, if hessians can approach 0
  double searched_share_ = 1;
  TreeOptions tree_options_;
  BoostingSettings settings_;
  std::vector<BoostedTree> growing_;

  TreeBuilder builder_;
};

// The median of the positive weights.
double median_weight(const Weights& weights, const Shard& shard, Worker& worker);

// Brings the rows' predictions, and the objective, up to date with their scores.
void refresh(Objective& objective, ScoredRows& rows, const Weights& weights, Worker& worker);

}  // namespace vectorforge
