#include "prediction.hpp"

#include "leaf_block.hpp"

#include <numeric>

namespace vectorforge {

// The rows in a block. Short blocks stay in the cache from one tree to the next, but trees that are
// too large for the cache need long ones, since each block reads every tree again.
static size_t block_rows(const Ensemble& ensemble, size_t rows, size_t width, size_t threads) {
  const size_t nodes = ensemble.trees.size() > 1 ? ensemble.trees[0].nodes.size() : 0;
  const size_t longest = std::max<size_t>(1, (size_t{1} << 20) / width);
  const size_t wanted = std::min(nodes > 16384 ? nodes / 2 : 512, longest);
  return divide_up(rows, divide_up(rows, wanted * threads) * threads);
}

QuantileOrder::QuantileOrder(const Numbers& quantiles)
    : places_(quantiles.size()), by_score_(quantiles.size()) {
  sort(quantiles.data(), 1);
  for (size_t place = 0; place < places_.size(); ++place) places_[by_score_[place]] = place;
}

void QuantileOrder::sort(const double* scores, size_t step) {
  std::iota(by_score_.begin(), by_score_.end(), size_t{0});
  // An insertion sort, since the scores are mostly in order, and a corrupt model's can be NaN.
  for (size_t i = 1; i < by_score_.size(); ++i) {
    for (size_t k = i; k > 0 && scores[by_score_[k] * step] < scores[by_score_[k - 1] * step]; --k)
      std::swap(by_score_[k], by_score_[k - 1]);
  }
}

void apply_exposures(Numbers offsets, Matrix rates) {
  if (offsets.empty()) return;
  choose_kernels().exponentiate({offsets.data(), offsets.size()});
  for (size_t row = 0; row < offsets.size(); ++row) rates(row, 0) *= offsets[row];
}

const Numbers& Combination::quantiles() const {
  static const Numbers none;
  return none;
}

size_t Combination::output_width(const Ensemble& ensemble, Output output) const {
  if (output == Output::value) return std::max<size_t>(1, ensemble.outcome.targets.size());
  return ensemble.leaf_width();
}

size_t output_width(const Ensemble& ensemble, Output output, size_t rounds) {
  if (output == Output::leaf) return rounds * ensemble.trees_per_round();
  return ensemble.combination->output_width(ensemble, output);
}

std::shared_ptr<const CompiledTrees> compile_for(const Ensemble& ensemble, size_t trees,
                                                 size_t rows) {
  // Compiling takes about as long as a hundred rows do along their paths.
  const bool is_kept = ensemble.compiled.is_on && trees == ensemble.trees.size();
  if (rows < (is_kept ? 8 : 256)) return nullptr;
  // Large trees take longer, and pay only if they share their tests, as a booster's binned ones do.
  const auto first = ensemble.trees.begin();
  if ((rows < 2 * kSetRows || !ensemble.combined_by<ScoreSum>()) &&
      !std::all_of(first, first + static_cast<std::ptrdiff_t>(trees), CompiledTrees::is_small))
    return nullptr;
  const auto compile = [&]() -> std::shared_ptr<const CompiledTrees> {
    std::optional<CompiledTrees> compiled = CompiledTrees::compile({ensemble.trees.data(), trees});
    return compiled ? std::make_shared<const CompiledTrees>(std::move(*compiled)) : nullptr;
  };
  const auto compiled = is_kept ? ensemble.compiled.get(compile) : compile();
  return compiled && compiled->pays_for(rows) ? compiled : nullptr;
}

void predict(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             Output output, size_t rounds, const Runtime& runtime, Matrix out, Offsets offsets) {
  if (rows == 0) return;
  const Combination& combination = *ensemble.combination;
  const size_t trees = rounds * combination.trees_per_round();
  const size_t results =
      1 + ensemble.classes + ensemble.outcome.joint_width() + combination.scratch_width();
  const size_t width = results + (reader.copies() ? features : 0);
  const auto compiled =
      reader.is_sparse() || results > 4096 ? nullptr : compile_for(ensemble, trees, rows);
  ThreadPool pool(runtime, rows * trees * (compiled ? 1 : 4));
  const size_t step =
      compiled ? kSetRows : reader.block_rows(block_rows(ensemble, rows, width, pool.size()));
  std::vector<std::optional<LeafBlock>> blocks(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t index) {
    std::optional<LeafBlock>& block = blocks[worker.index];
    if (!block) block.emplace(ensemble, compiled.get(), output, trees);
    const size_t first = index * step;
    const Matrix own = out.from_row(first);
    block->read(reader, offsets, first, std::min(step, rows - first), worker);
    if (output != Output::leaf) return combination.combine(*block, own);
    block->for_each_leaf([&](size_t t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
      own(i, t) = static_cast<double>(&leaf - tree.nodes.data());
    });
  });
  if (offsets.data && !combination.leaves_hold_scores())
    apply_exposures({offsets.data, offsets.data + rows}, out);
}

}  // namespace vectorforge
