// Automatic boosting, which chooses its own settings from held-out rows.
#pragma once

#include "../boosting/request.hpp"

#include "choice.hpp"

namespace vectorforge {

// Whether the fit compares several boosters, as it does for "auto" unless the table is large.
bool cross_validates(const BoostingRequest& request);

// The folds on which recipes are compared.
std::vector<Fold> trial_folds(const Labels& labels, const BoostingRequest& request, Worker& worker);

struct BoostingResult {
  Ensemble ensemble;
  // The boosters that it is the mean of, each with the rounds that it took on the folds.
  std::vector<PlannedBooster> boosters;
  // If the fit has cross-validated them and wants intervals, what `cross_validate` would give.
  Numbers unseen{};
};

BoostingResult fit_automatic_boosting(FitContext& fit, const BoostingRequest& request);
// A plain fit, in the same form.
BoostingResult fit_one_booster(FitContext& fit, const BoostingRequest& request);

// Each row's prediction by such boosters that did not see it, or NaN. `labels` say how the rows are
// held out.
Numbers cross_validate(const FitContext& fit, const Labels& labels, const BoostingRequest& request,
                       const std::vector<PlannedBooster>& boosters);

}  // namespace vectorforge
