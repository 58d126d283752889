#include "rescoring.hpp"

#include "leaf_block.hpp"

namespace vectorforge {

namespace {

// The leaves of all trees, for a block of rows, take at most this much of each worker's memory.
constexpr size_t kMostLeafBytes = size_t{64} << 20;

// A score keeps the rounding error of the largest leaf that it has held. That is harmless unless
// some leaves dwarf a tenth or more of the others.
bool has_leaves_of_one_scale(const std::vector<FlatTree>& trees) {
  constexpr int kWidestGap = 24;  // in binary places
  int highest = -1022;
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes)
      highest = std::max(highest, node.is_leaf() ? exponent_above(node.value) : -1022);
  }
  const double least = std::ldexp(1, highest - kWidestGap);
  size_t leaves = 0, dwarfed = 0;
  for (const FlatTree& tree : trees) {
    leaves += tree.leaf_count();
    for (const FlatNode& node : tree.nodes)
      dwarfed += node.is_leaf() & (std::fabs(node.value) < least);
  }
  return 10 * dwarfed < leaves;
}

// The tests and the trees that depend on the changing features.
struct Dependents {
  Dependents(const CompiledTrees& compiled, size_t trees, const std::vector<u32>& features) {
    std::vector<u8> is_changing(compiled.tests().size());
    for (const SplitTests::Group& group : compiled.tests().groups()) {
      if (!std::count(features.begin(), features.end(), group.feature)) continue;
      groups.push_back(&group), std::fill_n(&is_changing[group.first], group.size, u8{1});
    }
    for (size_t t = 0; t < trees; ++t) {
      std::vector<u32> tests;
      for (const u32 test : compiled.tests_of(t)) {
        if (is_changing[test]) tests.push_back(test);
      }
      if (!tests.empty()) tests_by_tree.emplace_back(t, std::move(tests));
    }
  }

  std::vector<const SplitTests::Group*> groups;
  std::vector<std::pair<size_t, std::vector<u32>>> tests_by_tree;
};

class Rescorer {
 public:
  Rescorer(const Ensemble& ensemble, const CompiledTrees& compiled, const Dependents& dependents,
           Output output)
      : sum_(*ensemble.combined_by<ScoreSum>()),
        dependents_(dependents),
        block_(ensemble, &compiled, output, ensemble.trees.size()),
        has_changed_(compiled.tests().size()) {
    leaves_.reserve(dependents.tests_by_tree.size() * kSetRows),
        earlier_.reserve(has_changed_.size());
  }

  void run(const std::vector<Variant>& series, size_t first, size_t count, Worker& worker) {
    block_.read(series[0].reader, {}, first, count, worker);
    double* sums = sum_.add_up(block_);
    scores_.assign(sums, sums + count * sum_.trees_per_round());
    u8* leaves = leaves_.data();
    for (const auto& [tree, tests] : dependents_.tests_by_tree)
      block_.descend(tree, std::exchange(leaves, leaves + kSetRows));
    for (const Variant& variant : series) {
      if (&variant != &series[0]) update_tests(variant.reader, first), update_scores();
      std::copy(scores_.begin(), scores_.end(), sums);
      sum_.write(block_, sums, variant.out.from_row(first));
      worker.tick(count * block_.trees);
    }
  }

 private:
  void update_tests(const GridReader& reader, size_t first) {
    for (const SplitTests::Group* group : dependents_.groups) {
      std::copy_n(block_.sets + group->first, group->size, earlier_.data());
      block_.compiled->tests().apply(*group, reader, first, block_.count, block_.kernels,
                                     block_.sets);
      for (size_t k = 0; k < group->size; ++k)
        has_changed_[group->first + k] =
            std::memcmp(&earlier_[k], &block_.sets[group->first + k], sizeof(RowSet)) != 0;
    }
  }

  void update_scores() {
    u8* next = leaves_.data();
    for (const auto& [tree, tests] : dependents_.tests_by_tree) {
      u8* before = std::exchange(next, next + kSetRows);
      if (std::none_of(tests.begin(), tests.end(), [&](u32 test) { return has_changed_[test]; }))
        continue;
      alignas(64) u8 now[kSetRows];
      block_.descend(tree, now);
      const double* values = block_.compiled->values(tree);
      double* scores = &scores_[tree % sum_.trees_per_round() * block_.count];
      const RowSet moved = block_.kernels.differ(before, now);
      // Where many rows move, it is quicker to add nothing to the others than to find these.
      if (const u64 sample = moved.words[0] | moved.words[1]; __builtin_popcountll(sample) > 24) {
#pragma GCC unroll 4
        for (size_t row = 0, count = block_.count; row < count; ++row)
          scores[row] += values[now[row]] - values[before[row]];
      } else {
        // A row past the block's last is in the same sets each time, so it is never among these.
        for_each_bit(moved.words, kSetRows / 64, [&](size_t bit) {
          const size_t row = RowSet::row_of(bit);
          scores[row] += values[now[row]] - values[before[row]];
        });
      }
      std::copy_n(now, kSetRows, before);
    }
  }

  const ScoreSum& sum_;
  const Dependents& dependents_;
  LeafBlock block_;
  Numbers scores_;
  Buffer<u8> leaves_;  // in each dependent tree
  Buffer<RowSet> earlier_;
  std::vector<u8> has_changed_;  // by test
};

}  // namespace

bool rescore(const Ensemble& ensemble, const std::vector<Variant>& series,
             const std::vector<u32>& changing_features, size_t rows, Output output,
             Worker& worker) {
  if (!ensemble.combined_by<ScoreSum>() || series[0].reader.is_sparse()) return false;
  const auto compiled = compile_for(ensemble, ensemble.trees.size(), rows);
  if (!compiled || !compiled->are_all_small() || !has_leaves_of_one_scale(ensemble.trees))
    return false;
  const Dependents dependents(*compiled, ensemble.trees.size(), changing_features);
  if (dependents.tests_by_tree.size() * kSetRows > kMostLeafBytes) return false;
  std::vector<std::optional<Rescorer>> rescorers(worker.pool.size());
  worker.pool.for_each(worker, divide_up(rows, kSetRows), [&](Worker& helper, size_t block) {
    std::optional<Rescorer>& rescorer = rescorers[helper.index];
    if (!rescorer) rescorer.emplace(ensemble, *compiled, dependents, output);
    const size_t first = block * kSetRows;
    rescorer->run(series, first, std::min(kSetRows, rows - first), helper);
  });
  return true;
}

}  // namespace vectorforge
