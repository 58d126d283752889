// A survival forest's out-of-bag curves. They would be far larger than the model, so they are not
// stored, but computed from the training table by repeating each tree's draw of rows.
#pragma once

#include "../../model/prediction.hpp"
#include "../../resampling/bagging.hpp"
#include "../learner.hpp"

namespace vectorforge {

// Unless each row was drawn on its own, this adds the results "oob.units", which says what each row
// was drawn as (its group, its first copy, or -1 without weight), and "oob.units_rows", the number
// of rows that `max_samples` referred to.
void store_draw_units(const Bagging& bagging, FitContext& fit);

// Each training row's curve from the trees that did not draw it, or NaN if there are none. It
// refuses a table that does not give the stored out-of-bag risks. `reader` reads `table`.
void predict_unseen_curves(const Model& model, const Table& table, const GridReader& reader,
                           const Numbers& times, const Runtime& runtime, Matrix out);

}  // namespace vectorforge
