// Harrell's concordance of predicted risks with right-censored times.
#pragma once

#include "../data/labels.hpp"

namespace vectorforge {

// A pair of rows counts, by the product of their weights, if one had its event while the other was
// still at risk and had no event at that time. The result is the share of those pairs in which the
// earlier row has the higher risk, with a half for equal risks. It is NaN if no pair counts. A row
// whose risk is NaN is left out.
double concordance(const Labels& labels, const Numbers& risks);

}  // namespace vectorforge
