// Harrell's concordance of predicted risks with right-censored times.
#pragma once

#include "../data/labels.hpp"

namespace vectorforge {

// A pair of rows counts, by the product of their weights, if one had its event while the other was
// still at risk and had no event at that time. The result is the share of those pairs in which the
// earlier row has the higher risk, with a half for equal risks. It is NaN if no pair counts. A row
// whose risk is NaN is left out.
double concordance(const Labels& labels, const Numbers& risks);

// Some rows of survival labels, for scoring several sets of risks.
class SurvivalRows {
 public:
  SurvivalRows(const Labels& labels, const Weights& weights, Span<const u32> rows);

  // `risks` has an element for each of the rows.
  double concordance(const Numbers& risks) const;

 private:
  Numbers times_, events_, weights_;
};

}  // namespace vectorforge
