// The predictions of a ScoreSum.
#include "leaf_block.hpp"

namespace vectorforge {

namespace {

void add_trees(LeafBlock& block, size_t outputs, double* scores) {
  block.for_each_tree([&](size_t t, size_t first, Span<const u32> leaves) {
    const FlatNode* nodes = block.ensemble.trees[t].nodes.data();
    double* sums = scores + t % outputs * block.count + first;
    for (size_t i = 0; i < leaves.size; ++i) sums[i] += nodes[leaves[i]].value;
  });
}

void add_compiled_trees(LeafBlock& block, size_t outputs, double* scores) {
  for (size_t t = 0, count = block.count; t < block.trees; ++t) {
    u32 leaves[kSetRows];
    block.descend(t, leaves);
    const double* values = block.compiled->values(t);
    double* sums = scores + t % outputs * count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) sums[i] += values[leaves[i]];
    block.worker->tick(4 * count);
  }
}

// Adds four rounds at a time, to load and store each score less often. The order is the same.
void add_small_trees(LeafBlock& block, size_t outputs, double* scores) {
  const size_t count = block.count;
  static constexpr double kNothing[] = {-0.0};  // Adding -0 changes no number.
  for (size_t k = 0; k < outputs; ++k) {
    for (size_t first = k; first < block.trees; first += 4 * outputs) {
      alignas(64) u8 leaves[4][kSetRows];
      const double* values[4];
      for (size_t r = 0, t = first; r < 4; ++r, t += outputs) {
        values[r] = t < block.trees ? block.compiled->values(t) : kNothing;
        t < block.trees ? block.descend(t, leaves[r]) : std::fill(leaves[r], leaves[r] + count, 0);
      }
      double* sums = scores + k * count;
#pragma GCC unroll 2
      for (size_t i = 0; i < count; ++i) {
        sums[i] = sums[i] + values[0][leaves[0][i]] + values[1][leaves[1][i]] +
                  values[2][leaves[2][i]] + values[3][leaves[3][i]];
      }
      block.worker->tick(8 * count);
    }
  }
}

}  // namespace

void ScoreSum::combine(LeafBlock& block, Matrix out) const { write(block, add_up(block), out); }

double* ScoreSum::add_up(LeafBlock& block) const {
  const size_t outputs = initial_scores.size(), count = block.count;
  const Offsets offsets = block.offsets;
  double* scores = block.sums.reserve(count * outputs);
  for (size_t k = 0; k < outputs; ++k) {
    std::fill_n(scores + k * count, count, initial_scores[k]);
    for (size_t i = 0; offsets.data && i < count; ++i)
      scores[k * count + i] += offsets.data[i * offsets.row_step + k * offsets.score_step];
  }
  const auto add = !block.compiled                   ? add_trees
                   : block.compiled->are_all_small() ? add_small_trees
                                                     : add_compiled_trees;
  add(block, outputs, scores);
  return scores;
}

void ScoreSum::write(LeafBlock& block, double* scores, Matrix out) const {
  const size_t outputs = initial_scores.size(), count = block.count;
  const Link applied = block.output == Output::raw ? Link::identity : link;
  if (applied == Link::logit && scores_first_class) {
    for (double& score : Span<double>{scores, count}) score = -score;
  }
  if (applied != Link::identity) apply_link(applied, scores, count, outputs, count, block.kernels);
  for (size_t i = 0; i < count; ++i) {
    const double both[] = {1 - scores[i], scores[i]};
    if (applied == Link::logit) {
      block.write_classes(both, 1, out.from_row(i));
    } else if (applied == Link::softmax) {
      block.write_classes(scores + i, count, out.from_row(i));
    } else {
      if (outputs > 1) block.order.sort(scores + i, count);
      for (size_t k = 0; k < outputs; ++k) out(i, k) = scores[block.order.source(k) * count + i];
    }
  }
}

size_t ScoreSum::output_width(const Ensemble& ensemble, Output output) const {
  if (output == Output::raw || !ensemble.classes) return initial_scores.size();
  return Combination::output_width(ensemble, output);
}

}  // namespace vectorforge
