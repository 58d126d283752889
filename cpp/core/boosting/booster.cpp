#include "booster.hpp"

#include "../fitting/tree_parameters.hpp"
#include "../support/order_statistic.hpp"

namespace vectorforge {

namespace {

// With fewer rows, rounding their gradients saves less than fitting the leaves again costs.
constexpr size_t kMinRowsToRound = 32768;

// The least hessian sum of a leaf is the negligible hessian of a row of median weight.
double min_leaf_hessian(double negligible, const Weights& weights, const Shard& shard,
                        Worker& worker) {
  return negligible == 0 ? 0 : negligible * median_weight(weights, shard, worker);
}

std::unique_ptr<BinnedTable> make_bins(const TrainingSet& set, const Weights& weights,
                                       size_t max_bins, const std::vector<BinnedColumn>* binned,
                                       ThreadPool& pool) {
  if (max_bins == kUnlimited) return nullptr;
  return set.table.sparse ? bin_sparse_table(*set.table.sparse, weights, max_bins, pool)
                          : bin_dense_table(set, weights, max_bins, binned, pool);
}

// A tree asks only for the weights of its own rows. If those are all 1, it can skip summing them.
Weights weights_for_trees(const Weights& weights, const Shard& shard) {
  const auto is_trivial = [](double weight) { return weight == 0 || weight == 1; };
  if (!shard.all(std::all_of(weights.values.begin(), weights.values.end(), is_trivial)))
    return weights;
  return {{}, weights.whole, weights.exponent};
}

}  // namespace

BoostingData::BoostingData(const Table& table, const Schema& schema, const Labels& labels,
                           NewObjective make, size_t max_bins, const ShardBins* binned,
                           ThreadPool& pool)
    : set(table, schema, labels, pool, labels.weights,
          max_bins == kUnlimited ? Ranked::all : Ranked::many_categories),
      weights(labels.canonical_weights()),
      weighted_rows(labels.shard->total(vectorforge::weighted_rows(weights, table.rows).size())),
      bins(make_bins(set, weights, max_bins, binned ? &binned->columns : nullptr, pool)),
      make_splitter(binned ? binned->make_splitter : make_histogram_splitter),
      scratch(pool.size()),
      new_objective(std::move(make)) {}

Booster::Booster(BoostingData& data, const Objective& objective, ScoredRows& rows,
                 const Weights& weights, bool is_alone, Worker& worker)
    : data_(data),
      objective_(objective),
      rows_(rows),
      is_alone_(is_alone),
      first_chunk_(rows.shard->prefix_sum({rows.count})[0] / kChunkRows),
      negligible_(1e-3 * objective.typical_hessian(rows, weights)),
      settings_{objective, rows, data.scratch.data(),
                0,         0,    min_leaf_hessian(negligible_, weights, *rows.shard, worker)},
      growing_(objective.outputs() == 1 || !rows.shard->is_whole() ? 1 : worker.pool.size()),
      builder_(data.set, tree_options_, worker.pool,
               [&](size_t index) -> std::unique_ptr<Splitter> {
                 if (!data.bins)
                   return std::make_unique<GradientSplitter>(settings_, tree_of(index));
                 return data.make_splitter(settings_, tree_of(index), *data.bins, data.histograms);
               }) {
  for (BoostedTree& tree : growing_) tree.sample.weights = weights_for_trees(weights, *rows.shard);
}

void Booster::configure(const BoosterOptions& options) {
  tree_options_ = options.tree;
  tree_options_.category_test = kEnsembleCategoryTest;
  settings_.learning_rate = options.learning_rate, settings_.cuts = options.cuts;
  settings_.l2 = options.l2, settings_.interactions = options.interactions.get();
  settings_.unused = options.unused.get(), searched_share_ = options.searched_share;
}

std::vector<FlatTree> Booster::grow_round(const RoundRows& rows, Random random, Worker& worker) {
  std::vector<FlatTree> trees(objective_.outputs());
  const auto grow = [&](Worker& helper, size_t output) {
    trees[output] = grow_tree(rows, output, random.derive(Purpose::tree, output), helper);
  };
  if (rows_.shard->is_whole()) {
    worker.pool.for_each(worker, trees.size(), grow);
  } else {
    for (size_t output = 0; output < trees.size(); ++output) grow(worker, output);
  }
  return trees;
}

FlatTree Booster::grow_tree(const RoundRows& rows, size_t output, Random random, Worker& worker) {
  BoostedTree& growing = tree_of(worker.index);
  growing.root = {}, growing.scores = &rows_.scores[output * rows_.count];
  growing.derivatives.emplace(
      Derivatives{objective_, rows_, output, rows.drawn, growing.sample.weights});
  compute_gradients(growing, rows, random, worker);
  FlatTree tree = is_alone_ && objective_.outputs() == 1 && rows_.shard->is_whole()
                      ? builder_.grow(growing.sample, random)
                      : builder_.grow_on_worker(worker, growing.sample, random);
  // The splitter of a binned table has added the tree already.
  if (!data_.bins) add_tree(tree, data_.set.table, objective_, growing.scores, worker);
  worker.pool.finish_trees(1);
  return tree;
}

void Booster::compute_gradients(BoostedTree& tree, const RoundRows& rows, Random random,
                                Worker& worker) {
  const bool may_round = data_.bins && rows.drawn.size + rows.drawn_elsewhere >= kMinRowsToRound;
  const Rounding rounding{random, first_chunk_, negligible_, searched_share_};
  const bool is_rounded =
      may_round && tree.gradients.round(*tree.derivatives, rounding, tree.sample, worker);
  tree.is_thinned = is_rounded && rounding.share < 1;
  if (is_rounded) return;
  tree.gradients.compute(*tree.derivatives, worker);
  tree.sample.rows.assign(rows.drawn.begin(), rows.drawn.end());
  tree.sample.rows_elsewhere = rows.drawn_elsewhere;
}

double median_weight(const Weights& weights, const Shard& shard, Worker& worker) {
  const Numbers& values = weights.values;
  if (values.empty()) return 1;
  const std::vector<u32> rows = weighted_rows(weights, values.size());
  const size_t count = shard.total(rows.size());
  const double upper = value_at_rank(values, rows, count / 2, shard, worker);
  return count % 2 ? upper
                   : midpoint(value_at_rank(values, rows, count / 2 - 1, shard, worker), upper);
}

void refresh(Objective& objective, ScoredRows& rows, const Weights& weights, Worker& worker) {
  update_predictions(objective, rows, worker);
  objective.couple(rows, weights, worker);
  objective.update(rows, weights, worker);
}

}  // namespace vectorforge
