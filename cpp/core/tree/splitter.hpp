// The interface between the tree builder and the loss that it minimises.
#pragma once

#include "../data/training_set.hpp"
#include "options.hpp"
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
  const u32* table_rows = nullptr;    // set while a subtree is grown on renumbered rows
  std::optional<u32> only_feature{};  // if set, a search tries no other

  // Where a row of the sample is in `data.table` and `data.labels`.
  size_t table_row(u32 row) const { return table_rows ? table_rows[row] : row; }
};

// Writes each row's rank in a feature of the training set.
inline void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                       u32* out) {
  if (context.data.sparse) return context.data.sparse->read(feature, rows, out);
  context.ranks.for_each(feature, rows, [out](size_t i, u32 rank) { out[i] = rank; });
}

// Finds splits and fits leaves for the builder. Each worker has its own. A criterion supplies the
// splitters of ordinary trees, and boosting supplies splitters that work on gradients.
class Splitter {
 public:
  virtual ~Splitter() = default;

  // Returns false when the node is pure or has no legal split. A subset is put in the arena.
  virtual bool best_split(const BuildContext& context, IndexView& view, Worker& worker,
                          Arena& arena, Split& split) = 0;

  // Writes each row's rank in the feature, on the scale that `best_split` used for its cut.
  virtual void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                          u32* out) const {
    vectorforge::read_ranks(context, feature, rows, out);
  }

  // What partitioning the rows would find, if the splitter knows that and the children will not
  // need their rows. The rows are then left as they are.
  virtual std::optional<Partition> foresee_partition(const BuildContext&, const IndexView&,
                                                     const Split&) const {
    return std::nullopt;
  }

  // Fills in the parts of a rule that depend on what the partitioned rows turned out to hold.
  virtual void complete_rule(const BuildContext&, const IndexView&, Cut cut, const Partition& parts,
                             Rule& rule) const {
    rule.saw_missing = parts.saw_missing;
    rule.missing_left = parts.saw_missing ? cut.missing_left : rule.left_is_heavier;
    if (!rule.subset && !parts.has_above()) rule.threshold = kInfinity;
  }
  // Called after a node's rows are partitioned, before either child is searched.
  virtual void after_partition(const BuildContext&, const IndexView& /*parent*/, const Split&,
                               IndexView& /*left*/, IndexView& /*right*/, Worker&) {}

  virtual void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                        Node& leaf) {
    context.options.criterion->fit_leaf(context, view, leaf_scratch, arena, leaf);
  }

  // False if the splitter keeps arrays of its own by row, which Renumbering would not copy.
  virtual bool allows_renumbering() const { return true; }

  // A splitter that waits on a network wants several nodes split before it searches any of their
  // children, so that one message serves them all.
  virtual size_t nodes_at_once(const TrainingSet&) const { return 1; }
  // Called on the splitter that grew the root, once the tree has all its nodes.
  virtual void finish_tree(const BuildContext&, Node& /*root*/, Worker&) {}

  LeafScratch leaf_scratch;
};

}  // namespace vectorforge
