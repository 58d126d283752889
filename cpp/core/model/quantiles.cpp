#include "quantiles.hpp"

#include "../support/radix_sort.hpp"
#include "../tree/ordering.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 64;

// Votes that fall short of a quantile only by rounding error still count as reaching it.
constexpr double kTolerance = 1 - 1e-12;

// The positions of the kept targets in one leaf, ascending.
Span<const u32> members_of(const KeptTargets& targets, size_t tree, u32 leaf) {
  const std::vector<u32>& starts = targets.starts[tree];
  return {targets.members[tree].data() + starts[leaf], starts[leaf + 1] - starts[leaf]};
}

// For one row, the members of its leaf in each tree.
using RowLeaves = std::vector<Span<const u32>>;

// Finds a row's quantiles by sorting the members of all its leaves, which suits small leaves.
class SortedVotes {
 public:
  explicit SortedVotes(const KeptTargets& targets) : targets_(targets) {}

  // `count` is the number of members in all.
  void load(const RowLeaves& leaves, size_t count) {
    u64* items = items_.reserve(count);
    size_t filled = 0;
    leaf_weights_.assign(leaves.size(), 0);
    for (size_t t = 0; t < leaves.size(); ++t) {
      for (const u32 member : leaves[t]) {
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
  }

  // The least target with that share of the votes at or below it.
  double quantile(double share) const {
    if (running_.empty()) return kMissing;
    const double wanted = share * running_.back() * kTolerance;
    const auto found = std::lower_bound(running_.begin(), running_.end() - 1, wanted);
    return targets_.values[key_of(sorted_[found - running_.begin()])];
  }

 private:
  double weight(u32 member) const {
    return targets_.weights.empty() ? 1 : targets_.weights[member];
  }

  const KeptTargets& targets_;
  Numbers leaf_weights_, running_;
  Buffer<u64> items_, spare_;
  const u64* sorted_ = nullptr;
};

// The weight of each member together with those before it in its leaf. A tree's sums are made when
// they are first needed, and all threads share them.
class RunningWeights {
 public:
  explicit RunningWeights(const KeptTargets& targets)
      : targets_(targets), sums_(targets.members.size()), made_(sums_.size()) {}

  // Those of one leaf, or null if all weights are equal.
  const double* of(size_t tree, Span<const u32> leaf) {
    if (targets_.weights.empty()) return nullptr;
    std::call_once(made_[tree], [&] {
      Numbers sums;
      sums.reserve(targets_.values.size());
      for (u32 node = 0; node + 1 < targets_.starts[tree].size(); ++node) {
        double total = 0;
        for (const u32 member : members_of(targets_, tree, node))
          sums.push_back(total += targets_.weights[member]);
      }
      sums_[tree] = std::move(sums);
    });
    return sums_[tree].data() + (leaf.data - targets_.members[tree].data());
  }

 private:
  const KeptTargets& targets_;
  std::vector<Numbers> sums_;
  std::vector<std::once_flag> made_;
};

// Finds a row's quantiles by bisecting the targets, with a binary search of each leaf at each step.
// The cost grows only with the logarithm of the leaves' sizes, which suits large leaves.
class BisectedVotes {
 public:
  BisectedVotes(const KeptTargets& targets, RunningWeights& running)
      : targets_(targets), running_(running) {}

  // At least one leaf must have members.
  void load(const RowLeaves& leaves) {
    voters_.clear();
    for (size_t t = 0; t < leaves.size(); ++t) {
      if (leaves[t].size > 0) voters_.push_back({leaves[t], running_.of(t, leaves[t])});
    }
  }

  // The least target with that share of the votes at or below it.
  double quantile(double share) {
    const double wanted = share * static_cast<double>(voters_.size()) * kTolerance;
    u32 low = std::numeric_limits<u32>::max(), high = 0;
    for (Voter& voter : voters_) {
      voter.begin = 0, voter.end = voter.members.size;
      low = std::min(low, voter.members[0]), high = std::max(high, voter.members[voter.end - 1]);
    }
    while (low < high) {
      const u32 middle = low + (high - low) / 2;
      search_leaves(middle);
      double votes = 0;
      for (const Voter& voter : voters_) votes += voter.share();
      const bool reached = votes >= wanted;
      reached ? high = middle : low = middle + 1;
      for (Voter& voter : voters_) (reached ? voter.end : voter.begin) = voter.through;
    }
    return targets_.values[low];
  }

 private:
  struct Voter {
    Span<const u32> members;
    const double* running;
    size_t begin = 0, end = 0;  // the members that the bisection has yet to rule out
    size_t through = 0;         // how many members lie at or below the last position asked about

    size_t unsearched = 0;  // how many members from `through` on the current search has left

    double share() const {
      if (!running) return static_cast<double>(through) / static_cast<double>(members.size);
      return through == 0 ? 0 : running[through - 1] / running[members.size - 1];
    }
  };

  // Sets each voter's `through`. The binary searches advance together and without branching on
  // their results, so their waits for memory overlap.
  void search_leaves(u32 position) {
    size_t longest = 0;
    for (Voter& voter : voters_) {
      voter.through = voter.begin, voter.unsearched = voter.end - voter.begin;
      longest = std::max(longest, voter.unsearched);
    }
    for (; longest > 0; longest /= 2) {
      for (Voter& voter : voters_) {
        const size_t half = voter.unsearched / 2;
        const size_t probe = std::min(voter.through + half, voter.members.size - 1);
        voter.through += (voter.unsearched - half) * size_t{voter.members[probe] <= position};
        voter.unsearched = half;
      }
    }
  }

  const KeptTargets& targets_;
  RunningWeights& running_;
  std::vector<Voter> voters_;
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
                         const Weights& weights, ThreadPool& pool, std::vector<u32>& rows) {
  const double* y = target.values();
  rows = weighted_rows(weights, table.rows);
  order_interruptibly(rows.size(), pool.caller(), [&](auto less) {
    std::stable_sort(rows.begin(), rows.end(), [&](u32 a, u32 b) { return less(y[a], y[b]); });
  });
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
  const KeptTargets& targets = forest.targets;
  // One sort serves every quantile, while each needs its own bisection.
  const size_t most_to_sort = trees * std::clamp<size_t>(16 * quantiles.size(), 32, 512);
  Numbers shares = quantiles;
  for (double& share : shares) {
    if (!targets.calibration.empty()) share = targets.calibration.at(share);
  }
  RunningWeights running(targets);
  ThreadPool pool(runtime, rows * trees * 64);
  const size_t step = reader.block_rows(kBlockRows);
  std::vector<GridCopy> cells(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    const size_t first = block * step, count = std::min(step, rows - first);
    const Grid grid = reader.read(first, count, cells[worker.index]);
    std::vector<u32> leaves(trees * count);
    for (size_t t = 0; t < trees; ++t)
      find_leaves(forest.trees[t], grid, count, &leaves[t * count]);
    SortedVotes sorted(targets);
    BisectedVotes bisected(targets, running);
    RowLeaves members(trees);
    for (size_t i = 0; i < count; ++i) {
      size_t total = 0;
      for (size_t t = 0; t < trees; ++t) {
        members[t] = members_of(targets, t, leaves[t * count + i]);
        total += members[t].size;
      }
      const bool sorts = total <= most_to_sort;
      sorts ? sorted.load(members, total) : bisected.load(members);
      worker.tick(total);
      for (size_t k = 0; k < quantiles.size(); ++k) {
        out(first + i, k) = sorts ? sorted.quantile(shares[k]) : bisected.quantile(shares[k]);
        worker.tick(sorts ? 1 : 16 * trees);
      }
    }
  });
}

}  // namespace vectorforge
