// Which survival curves a plot draws, and what its legend calls them.
#pragma once

#include "../wording.hpp"

namespace vectorforge {

// The arguments `rows`, `risks` and, for a single tree, `leaves` have the name, the prediction and
// the leaf of each row. The legend has an entry for
//
//   each distinct text of `labels`, if that is a list with one for each row; or else
//   each row, if there are few; or else
//   each leaf, named by its conditions, if there are few, and then one row stands for it; or else
//   each quarter of the rows by risk.
//
// The arrays are `row` and `entry` for each curve, `label` and `colour` for each entry, and the
// titles of the `axes`.
Record curve_legend(const Model& model, const Record& arguments);

}  // namespace vectorforge
