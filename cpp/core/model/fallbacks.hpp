// Sending the rows that have an unseen label to the model's fallbacks.
#pragma once

#include "../support/matrix.hpp"
#include "../tree/grid.hpp"
#include "model.hpp"

namespace vectorforge {

// The features that the trees or the fallbacks read, ascending.
std::vector<u32> features_read(const Ensemble& ensemble, size_t features);

// Whether an unseen label in that column decides a split, with no fallback to answer for it.
bool needs_known_labels(const Model& model, size_t column);

// Whether a missing label goes to the fallback too, because no split on its column has seen one.
bool takes_missing(const Ensemble& ensemble, const Fallback& fallback);

// Some rows that one fallback is to answer for.
struct FallbackRows {
  const Fallback& fallback;
  Grid grid;                     // their cells
  const std::vector<u32>& rows;  // where they are in the table
};

// Calls answer(rows, results) for batches of the rows that fallbacks take, and puts the `width`
// results of each row in `out`. They start as the row's results in `out`, from the main trees.
// Only the `used` ones of the `features` are copied.
void apply_fallbacks(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                     size_t features, const std::vector<u32>& used, size_t width, Matrix out,
                     const std::function<void(const FallbackRows&, Matrix)>& answer);

}  // namespace vectorforge
