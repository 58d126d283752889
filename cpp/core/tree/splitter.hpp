#pragma once

#include "../data/training_set.hpp"
#include "leaf.hpp"
#include "search/scratch.hpp"

namespace vectorforge {

// What stays the same from node to node of one tree.
struct BuildContext {
  const TrainingSet& data;
  const TreeOptions& options;
  const Kernels& kernels;
  const Sample& sample;
  std::vector<SearchScratch>& scratch;  // one for each worker
  double min_leaf_weight;
  RankView ranks;
  const u32* table_rows = nullptr;  // of a renumbered sample

  size_t table_row(u32 row) const { return table_rows ? table_rows[row] : row; }
};

// All that the builder needs to know of a loss. Each worker has its own.
class Splitter {
 public:
  virtual ~Splitter() = default;

  // False when the node is pure or has no legal split. A subset is put in the arena.
  virtual bool best_split(const BuildContext& context, IndexView& view, Worker& worker,
                          Arena& arena, Split& split) = 0;

  // The ranks that a split's cut refers to.
  virtual void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                          u32* out) const {
    context.ranks.for_each(feature, rows, [out](size_t i, u32 rank) { out[i] = rank; });
  }

  // Hears of a partition before the children are searched.
  virtual void divided(const BuildContext&, const IndexView& /*parent*/, const Split&,
                       IndexView& /*left*/, IndexView& /*right*/, Worker&) {}

  virtual void describe_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                             Node& leaf) {
    leaves.describe(leaf, view, context.sample, context.options.loss, arena);
  }

  LeafMaker leaves;
};

std::unique_ptr<Splitter> make_gini_splitter();
std::unique_ptr<Splitter> make_entropy_splitter();
std::unique_ptr<Splitter> make_squared_error_splitter();
std::unique_ptr<Splitter> make_quantile_splitter();
std::unique_ptr<Splitter> make_poisson_splitter();

inline std::unique_ptr<Splitter> make_splitter(const Loss& loss) {
  if (loss.criterion == Criterion::gini) return make_gini_splitter();
  if (loss.criterion == Criterion::entropy) return make_entropy_splitter();
  if (loss.criterion == Criterion::poisson) return make_poisson_splitter();
  return loss.predicts_quantile() ? make_quantile_splitter() : make_squared_error_splitter();
}

}  // namespace vectorforge
