// Parameters that only suit classes, and so settle a `mode` that was left open.
#pragma once

#include "../data/target.hpp"
#include "../support/record.hpp"

namespace vectorforge {

// Whether `mode` is "auto" or None, and a class weight, a loss, a criterion or a metric is one for
// classes. The parameters need not have been checked.
bool implies_classes(const Record& parameters);

// The parameters, with mode="classification" if they imply it. If y cannot be classes they are left
// as they are, so that the fit's error names the parameter that does not suit y.
Record with_implied_mode(Record parameters, const std::vector<LabelColumn>& labels);

}  // namespace vectorforge
