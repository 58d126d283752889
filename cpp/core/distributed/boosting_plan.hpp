// Boosting on a table that is split into partitions across a cluster. The host surveys the
// partitions, makes a plan, merges copies, derives features, finds the bins, and loads each
// worker's shard with binned rows. Every shard then runs the ordinary fit, which has the bytes that
// `fit_model` gives on the whole table. A fit that cross-validates is not divided: one worker
// gathers its rows.
#pragma once

#include "../boosting/request.hpp"
#include "../boosting/validation.hpp"
#include "../learners/overlap.hpp"
#include "bin_finder.hpp"
#include "table_plan.hpp"

namespace vectorforge {

// Refuses, by name, a parameter that needs all rows in one place. It needs no data.
void check_cluster_boosting(const Record& parameters);

class BoostingPlan : public TablePlan {
 public:
  // `rows` counts those of the table, whatever their weight.
  BoostingPlan(const Record& parameters, Schema schema, Examples representatives,
               const Numbers& counts, size_t rows, bool has_validation, MergedCopies merged = {});
  // That plan, with the features that its `study` has returned.
  BoostingPlan(const BoostingPlan& plan, const Record& features);

  // Throws what a fit would for this validation set.
  void check_validation(Examples validation) const;
  // The steps of learners/overlap.hpp, for a plan that has merged no copies yet.
  bool relies_on_validation() const { return relies_on_validation_; }
  Overlap overlap_with(Examples validation) const;
  Overlap::Evidence search(const Overlap& overlap, Examples partition, const Extent& extent) const;

  // Whether the fit cross-validates. Its studied rows are then all those of positive weight.
  bool needs_one_worker() const { return cross_validates_; }
  // Runs such a fit, with its study, on the studied rows of all partitions in order.
  Model fit_gathered(std::vector<RowBundle> bundles, std::optional<Examples> validation,
                     const Runtime& runtime, const Host& host = kNoHost) const;
  // An upper bound on the memory of that, if the bundles have that many bytes of text.
  size_t gathered_bytes(size_t text_bytes, size_t threads) const;

  // Shards must start at a multiple of this many rows.
  size_t alignment() const { return kChunkRows; }
  // An upper bound on the memory of a shard with that many rows, while it is fitted.
  size_t shard_bytes(size_t rows, size_t threads) const;

  BinFinder find_bins() const;
  // Counts one partition's values into the empty sketches that a BinFinder has asked for.
  void sketch(Examples partition, const Extent& extent, Sketches& questions) const;

 private:
  friend class RowCoder;
  friend class ShardTable;

  bool is_numeric(size_t feature) const { return schema_.features[feature].kind != Kind::category; }

  void read_request();
  // Finishes a fit's ensemble, as `fit_model` does.
  Model make_model(FitContext& fit, Ensemble ensemble, const Host& host) const;
  size_t booster_bytes_per_row() const;
  size_t fallback_bytes(size_t rows) const;
  Labels read(Examples& partition, const Extent& extent) const;
  template <class Use>
  void with_fit(Use use) const;

  const size_t rows_;
  size_t max_bins_ = 0, outputs_ = 0;
  size_t histograms_ = 0;  // the most that a tree holds at once
  bool cross_validates_ = false;

  bool has_log_offsets_ = false;
  bool relies_on_validation_ = false;
  bool holds_rows_out_ = false;  // for early stopping
};

}  // namespace vectorforge
