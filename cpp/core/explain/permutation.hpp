// Permutation importance on given rows (Breiman 2001).
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// For each column, how much the model's mean loss on the rows rises when that column is shuffled
// among them. It takes the arguments `repeats` and `seed`, and gives the array `importance`, and
// its `standard_error` as a mean of the shuffles.
//
// A booster's loss is the one that it was fitted with. The other models use misclassification, or
// for numbers their criterion. For survival it is 1 minus the concordance. Several targets give
// the mean of their losses.
Record permute_rows(const Model& model, Examples examples, const Record& arguments,
                    const Runtime& runtime);

}  // namespace vectorforge
