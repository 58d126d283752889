// What a Combination works on: a block of rows, and the leaves at which they end.
#pragma once

#include "compiled_trees.hpp"
#include "prediction.hpp"

namespace vectorforge {

// Each worker has one, which serves for one block after another.
class LeafBlock {
 public:
  LeafBlock(const Ensemble& model, const CompiledTrees* compiled_trees, Output wanted,
            size_t tree_count)
      : ensemble(model),
        compiled(compiled_trees),
        output(wanted),
        trees(tree_count),
        order(model.combination->quantiles()) {}

  // Moves to `rows` of the table's rows, from `first` on.
  void read(const GridReader& reader, Offsets all, size_t first, size_t rows, Worker& owner) {
    count = rows, worker = &owner, offsets = all;
    if (offsets.data) offsets.data += first * offsets.row_step;
    if (compiled) {
      sets = compiled->apply_tests(reader, first, count, kernels, set_memory_);
    } else {
      grid_ = reader.read(first, rows, cells_);
    }
  }

  // Writes the number of each row's leaf in a compiled tree. It needs room for kSetRows.
  void descend(size_t tree, u8* numbers) const { compiled->descend(tree, sets, kernels, numbers); }
  void descend(size_t tree, u32* numbers) {
    compiled->descend(tree, sets, kernels, descent_, numbers);
  }

  // Calls visit(t, first, leaves) with the nodes at which a run of rows, from `first` on, ends in
  // tree t. It finishes one tree before the next, so that the tree stays in cache.
  template <class Visit>
  void for_each_tree(Visit visit) {
    constexpr size_t kStep = kSetRows;
    u32 leaves[kStep];
    for (size_t t = 0; compiled && t < trees; ++t) {
      descend(t, leaves);
      const u32* nodes = compiled->nodes(t);
      for (size_t i = 0; i < count; ++i) leaves[i] = nodes[leaves[i]];
      visit(t, 0, Span<const u32>{leaves, count});
      worker->tick(4 * count);
    }
    if (compiled) return;
    for (size_t t = 0; count == 1 && t < trees; t += kTreesInFlight) {
      const size_t run = std::min(kTreesInFlight, trees - t);
      find_leaves({&ensemble.trees[t], run}, grid_, leaves);
      for (size_t k = 0; k < run; ++k) visit(t + k, 0, Span<const u32>{leaves + k, 1});
    }
    for (size_t t = 0; count > 1 && t < trees; ++t) {
      for (size_t first = 0; first < count; first += kStep) {
        const size_t run = std::min(kStep, count - first);
        find_leaves(ensemble.trees[t], grid_.from_row(first), run, leaves, t > 0 && count <= kStep);
        visit(t, first, Span<const u32>{leaves, run});
      }
      worker->tick(16 * count);
    }
  }

  // Calls visit(t, row, tree, leaf) for every tree and row, in that order.
  template <class Visit>
  void for_each_leaf(Visit visit) {
    for_each_tree([&](size_t t, size_t first, Span<const u32> leaves) {
      const FlatTree& tree = ensemble.trees[t];
      for (size_t i = 0; i < leaves.size; ++i) visit(t, first + i, tree, tree.nodes[leaves[i]]);
    });
  }

  // Writes one row's probabilities, which lie `step` apart, or else its likeliest class.
  void write_classes(const double* shares, size_t step, Matrix out) const {
    size_t best = 0;
    for (size_t k = 0; k < ensemble.classes; ++k) {
      if (output != Output::value) out(0, k) = shares[k * step];
      best = shares[k * step] > shares[best * step] ? k : best;
    }
    if (output == Output::value) out(0, 0) = static_cast<double>(best);
  }

  const Ensemble& ensemble;
  const CompiledTrees* const compiled;  // null if the rows follow their paths
  const Kernels& kernels = choose_kernels();
  const Output output;
  const size_t trees;  // how many of the first trees take part

  size_t count = 0;  // the block's rows
  Offsets offsets;
  RowSet* sets = nullptr;  // the results of the compiled trees' tests
  Worker* worker = nullptr;

  // Memory that a Combination may use as it likes.
  Buffer<double> sums;
  Buffer<Mean> means;
  QuantileOrder order;

 private:
  GridCopy cells_;
  Buffer<RowSet> set_memory_, descent_;
  Grid grid_{};
};

}  // namespace vectorforge
