#include "quantiles.hpp"

#include "../support/radix_sort.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 64;

class QuantileFinder {
 public:
  explicit QuantileFinder(const Ensemble& forest)
      : targets_(forest.targets), leaf_weights_(forest.trees.size()) {}

  // `leaves` has the row's leaf in each tree, `step` apart. Returns the work done.
  size_t gather(const u32* leaves, size_t step) {
    size_t count = 0;
    for (size_t t = 0; t < leaf_weights_.size(); ++t) count += members(t, leaves[t * step]).size;
    u64* items = items_.reserve(count);
    size_t filled = 0;
    for (size_t t = 0; t < leaf_weights_.size(); ++t) {
      leaf_weights_[t] = 0;
      for (const u32 member : members(t, leaves[t * step])) {
        items[filled++] = keyed(member, t);
        leaf_weights_[t] += weight(member);
      }
    }
    sorted_ = radix_sort(items, spare_.reserve(count), count, bit_width(targets_.values.size()));
    running_.resize(count);
    double total = 0;
    for (size_t i = 0; i < count; ++i) {
      running_[i] = total += weight(key_of(sorted_[i])) / leaf_weights_[index_of(sorted_[i])];
    }
    return count;
  }

  // The least target with that share of the votes at or below it.
  double quantile(double share) const {
    if (running_.empty()) return kMissing;
    const double wanted = share * running_.back() * (1 - 1e-12);
    const auto found = std::lower_bound(running_.begin(), running_.end() - 1, wanted);
    return targets_.values[key_of(sorted_[found - running_.begin()])];
  }

 private:
  Span<const u32> members(size_t tree, u32 leaf) const {
    const std::vector<u32>& starts = targets_.starts[tree];
    return {targets_.members[tree].data() + starts[leaf], starts[leaf + 1] - starts[leaf]};
  }
  double weight(u32 member) const {
    return targets_.weights.empty() ? 1 : targets_.weights[member];
  }

  const KeptTargets& targets_;
  Numbers leaf_weights_, running_;
  Buffer<u64> items_, spare_;
  const u64* sorted_ = nullptr;
};

}  // namespace

void group_by_leaf(const FlatTree& tree, const std::vector<u32>& leaves, std::vector<u32>& members,
                   std::vector<u32>& starts) {
  starts.assign(tree.nodes.size() + 1, 0);
  for (const u32 leaf : leaves) ++starts[leaf];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  members.resize(leaves.size());
  for (size_t i = leaves.size(); i-- > 0;) members[--starts[leaves[i]]] = static_cast<u32>(i);
}

KeptTargets keep_targets(const Ensemble& forest, const Table& table, const Target& target,
                         const Weights& weights, ThreadPool& pool) {
  const double* y = target.values();
  std::vector<u32> rows = weighted_rows(weights, table.rows);
  std::stable_sort(rows.begin(), rows.end(), [&](u32 a, u32 b) { return y[a] < y[b]; });
  KeptTargets kept;
  for (const u32 row : rows) {
    kept.values.push_back(y[row] + 0.0);
    if (!weights.values.empty()) kept.weights.push_back(weights[row]);
  }
  const size_t count = forest.trees.size();
  kept.members.resize(count), kept.starts.resize(count);
  pool.for_each(pool.caller(), count, [&](Worker& worker, size_t t) {
    std::vector<u32> by_row(table.rows), leaves;
    find_leaves(forest.trees[t], table, by_row.data(), worker);
    for (const u32 row : rows) leaves.push_back(by_row[row]);
    group_by_leaf(forest.trees[t], leaves, kept.members[t], kept.starts[t]);
    worker.tick(16 * rows.size());
  });
  return kept;
}

void predict_quantiles(const Ensemble& forest, const GridReader& reader, size_t rows,
                       const Numbers& quantiles, const Runtime& runtime, Matrix out) {
  const size_t trees = forest.trees.size();
  ThreadPool pool(runtime, rows * trees * 64);
  pool.for_each(pool.caller(), divide_up(rows, kBlockRows), [&](Worker& worker, size_t block) {
    const size_t first = block * kBlockRows, count = std::min(kBlockRows, rows - first);
    Buffer<double> cells;
    const Grid grid = reader.read(first, count, cells);
    std::vector<u32> leaves(trees * count);
    for (size_t t = 0; t < trees; ++t)
      find_leaves(forest.trees[t], grid, count, &leaves[t * count]);
    QuantileFinder finder(forest);
    for (size_t i = 0; i < count; ++i) {
      worker.tick(finder.gather(&leaves[i], count));
      for (size_t k = 0; k < quantiles.size(); ++k)
        out(first + i, k) = finder.quantile(quantiles[k]);
    }
  });
}

}  // namespace vectorforge
