#include "booster.hpp"

#include "../fitting/tree_parameters.hpp"
#include "../support/order_statistic.hpp"
#include "../tree/traversal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kRowsRoutedAtOnce = 32768;
// The scores of this many rows fit in the second-level cache.
constexpr size_t kRowsScoredAtOnce = 16384;

// The least hessian sum of a leaf: a thousandth of that of a typical row of median weight.
double min_leaf_hessian(const Objective& objective, const Weights& weights, const ScoredRows& rows,
                        Worker& worker) {
  const double typical = objective.typical_hessian(rows, weights);
  return typical == 0 ? 0 : 1e-3 * median_weight(weights, *rows.shard, worker) * typical;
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
      weights_(weights),
      is_alone_(is_alone),
      settings_{objective, rows, data.scratch.data(),
                0,         0,    min_leaf_hessian(objective, weights, rows, worker)},
      growing_(objective.outputs() == 1 || !rows.shard->is_whole() ? 1 : worker.pool.size()),
      routers_(worker.pool.size()),
      builder_(data.set, tree_options_, worker.pool,
               [&](size_t index) -> std::unique_ptr<Splitter> {
                 if (!data.bins)
                   return std::make_unique<GradientSplitter>(settings_, tree_of(index));
                 return data.make_splitter(settings_, tree_of(index), *data.bins, data.histograms);
               }) {
  const size_t stretches = rows.count / kRowsScoredAtOnce;
  for (BoostedTree& tree : growing_) {
    tree.sample.weights = weights_for_trees(weights, *rows.shard);
    tree.deferred.resize(worker.pool.size());
    if (stretches > 1) tree.rows_to_defer = 16 * stretches;
  }
}

void Booster::configure(const BoosterOptions& options) {
  tree_options_ = options.tree;
  tree_options_.category_test = kEnsembleCategoryTest;
  settings_.learning_rate = options.learning_rate, settings_.cuts = options.cuts;
  settings_.l2 = options.l2, settings_.interactions = options.interactions.get();
  settings_.unused = options.unused.get();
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
  growing.sample.rows = rows.drawn, growing.sample.rows_elsewhere = rows.drawn_elsewhere;
  growing.root = {}, growing.output = output, growing.scores = &rows_.scores[output * rows_.count];
  growing.gradients.compute(objective_, rows_, weights_, output, worker);
  FlatTree tree = is_alone_ && objective_.outputs() == 1 && rows_.shard->is_whole()
                      ? builder_.grow(growing.sample, random)
                      : builder_.grow_on_worker(worker, growing.sample, random);
  score_leaves(growing, worker);
  score_others(tree, rows.others, growing.scores, worker);
  worker.pool.finish_trees(1);
  return tree;
}

// Each leaf's rows lie all over the table. Taking a stretch of the table at a time reads each cache
// line once, and keeps two threads from writing to the same one.
void Booster::score_leaves(BoostedTree& tree, Worker& worker) const {
  if (tree.rows_to_defer == kUnlimited) return;
  const size_t parts = 2 * worker.pool.size();
  worker.pool.for_each(worker, parts, [&](Worker& helper, size_t part) {
    const size_t begin = rows_.count * part / parts, end = rows_.count * (part + 1) / parts;
    std::vector<LeafRows> leaves;
    for (const std::vector<LeafRows>& list : tree.deferred) {
      for (const auto& [rows, value] : list)
        leaves.push_back({rows.after(static_cast<size_t>(
                              std::lower_bound(rows.begin(), rows.end(), begin) - rows.data)),
                          value});
    }
    double* scores = tree.scores;
    for (size_t first = begin; first < end; first += kRowsScoredAtOnce) {
      const size_t last = std::min(end, first + kRowsScoredAtOnce);
      for (LeafRows& leaf : leaves) {
        const auto [rows, value] = leaf;
        size_t i = 0;
        for (; i < rows.size && rows[i] < last; ++i) scores[rows[i]] += value;
        leaf.rows = rows.after(i);
      }
      helper.tick(kRowsScoredAtOnce);
    }
  });
  for (std::vector<LeafRows>& list : tree.deferred) list.clear();
}

void Booster::score_others(const FlatTree& tree, const std::vector<u32>& rows, double* scores,
                           Worker& worker) {
  const size_t chunks = divide_up(rows.size(), kRowsRoutedAtOnce);
  worker.pool.for_each(worker, chunks, [&](Worker& helper, size_t chunk) {
    const size_t first = chunk * kRowsRoutedAtOnce;
    const Span<const u32> part{&rows[first], std::min(kRowsRoutedAtOnce, rows.size() - first)};
    if (data_.bins) {
      routers_[helper.index].add_tree(tree, data_.set, *data_.bins, part, objective_, scores);
      return helper.tick(8 * part.size);
    }
    const std::vector<u32> leaves = find_leaves(tree, data_.set.table, part, helper);
    for (size_t i = 0; i < part.size; ++i)
      scores[part[i]] += objective_.from_model(tree.nodes[leaves[i]].value);
  });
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
  objective.couple(rows, weights);
  objective.update(rows, weights, worker);
}

}  // namespace vectorforge
