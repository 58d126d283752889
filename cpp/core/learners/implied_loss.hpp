// The loss that an offset implies. The loss decides whether an offset multiplies or adds, so the
// default of squared error would turn the logarithm of an exposure into negative counts.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// If there is an offset, y is numbers and no loss is named, counts get the Poisson loss, and any
// other numbers are an error. A warm start keeps the loss of its `earlier` model.
Record with_implied_loss(const Learner& learner, Record parameters,
                         const std::vector<LabelColumn>& columns, size_t rows,
                         const Model* earlier = nullptr);

}  // namespace vectorforge
