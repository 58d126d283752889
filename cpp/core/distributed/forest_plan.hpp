// Fitting a forest on a table that is split into partitions across a cluster. The host surveys the
// partitions, makes a plan, merges copies, derives features, gathers the rows that a range of trees
// draws, grows those trees, and joins the parts. It then does the same for each fallback. The
// result has the bytes that `fit_model` gives on the whole table. Trees draw their rows by place;
// see table_plan.hpp.
#pragma once

#include "../learners/forest/forest.hpp"
#include "../learners/forest/warm_start.hpp"
#include "../support/matrix.hpp"
#include "table_plan.hpp"

namespace vectorforge {

class ForestPlan : public TablePlan {
 public:
  ForestPlan(const Record& parameters, Schema schema, Examples representatives,
             const Numbers& counts, MergedCopies merged = {});
  // That plan, with the features that its `study` has returned.
  ForestPlan(const ForestPlan& plan, const Record& features);
  // The plan of that forest's fallback for a column. See learners/fallbacks.hpp.
  ForestPlan(const ForestPlan& forest, u32 column);

  // A gathered row is its features, its target and its weight.
  size_t width() const { return schema_.features.size() + 2; }
  size_t ntrees() const { return options_.ntrees; }
  size_t draws() const { return sampler_.count(); }
  // An upper bound on the leaves of a tree that draws that many rows.
  size_t max_leaves(size_t draws) const;

  // The places to gather for these trees, ascending. There are at most `draws()` for each tree.
  std::vector<u64> places(TreeRange trees) const;

  // A request for rows of one partition: their places, counted from the partition's first place,
  // and the matrix to write them to.
  struct RowRequest {
    Span<const u64> places;
    Matrix out;
  };
  // Fills the requests from one partition, and returns its fingerprint.
  Fingerprint gather(Examples partition, const Extent& extent,
                     const std::vector<RowRequest>& requests) const;

  // `rows` are those gathered at `places(trees)`, one after another.
  Model grow(TreeRange trees, Span<const u64> places, const double* rows,
             const Runtime& runtime) const;

  // `whole` is the sum of what `gather` gave for each partition.
  Model join(const std::vector<const Model*>& parts, Fingerprint whole) const;

  // The columns for which the joined forest needs a fallback.
  std::vector<u32> fallback_columns(const Model& forest) const;
  // The joined forest with one more fallback, whose trees are those of `parts`.
  static Model add_fallback(Model forest, u32 column, const std::vector<const Model*>& parts);

 private:
  Weights tree_weights(size_t tree, Span<const u64> places, const Column& weights) const;

  // A fallback reads the partitions as its forest does, but grows its trees with these.
  const Schema tree_schema_;
  Parameters tree_parameters_;
  const ForestOptions options_;
  const RowSampler sampler_;
};

}  // namespace vectorforge
