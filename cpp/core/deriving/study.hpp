// The rows that features are learned from.
#pragma once

#include "../boosting/request.hpp"
#include "../model/derived_feature.hpp"
#include "../resampling/draw.hpp"
#include "../resampling/folds.hpp"

namespace vectorforge {

// A feature that has been fitted to y shows more of it in the rows that it was fitted to than it
// will in new ones. So trees are grown on *cross-fitted* values, each from a fit without its row.
struct LearnedFeature {
  DerivedFeature feature;
  Numbers values{};  // for each row of the study, or empty if the feature computes them itself
};

// Rows of positive weight, with what automatic boosting has yet to explain in them.
struct Study {
  Study(Table cells, const Schema& columns, Labels row_labels, const BoostingRequest& boosting,
        Worker& worker);
  Study of_rows(const std::vector<u32>& rows, Worker& worker) const;

  void take_residuals(const Objective& objective, const ScoredRows& scored);

  size_t rows() const { return table.rows; }
  // The class or the quantile that an output is for, if there are several.
  std::string output_name(size_t output) const;

  Table table;
  const Schema& schema;
  Labels labels;
  const BoostingRequest& request;
  Numbers weights;  // with a mean of 1
  // For each output, the negative gradients (at first those at the best constant), with a mean of 0
  // and a variance of 1.
  std::vector<Numbers> residuals;
};

// Folds that hold out each of `rows` once, and keep groups whole. With times, the later rows are
// scored from earlier ones alone. It throws TooFewRows.
std::vector<Fold> cross_fitting_folds(const Labels& labels, const std::vector<u32>& rows,
                                      Random random, Worker& worker);

std::vector<u32> all_rows(size_t count);

}  // namespace vectorforge
