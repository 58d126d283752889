#include "fit_on_features.hpp"

#include "../deriving/derivation.hpp"
#include "../model/members.hpp"
#include "fallbacks.hpp"

namespace vectorforge {

Ensemble fit_on_features(const Learner& learner, FitContext& fit) {
  const std::optional<DerivedTables> tables = derive_tables(fit, learner.boosts_gradients);
  return tables ? fit_on_features(learner, fit, *tables) : fit_with_fallbacks(learner, fit);
}

Ensemble fit_on_features(const Learner& learner, FitContext& fit, const DerivedTables& tables) {
  const bool is_automatic = boosts_automatically(fit.parameters);
  FitContext own{tables.all.table, tables.all.schema, fit.labels, fit.given, fit.outcome,
                 fit.parameters,   fit.runtime,       fit.extras, {}};
  own.extras.derived = &tables;
  Ensemble ensemble = fit_with_fallbacks(learner, own);
  fit.results = std::move(own.results);
  set_features(ensemble, tables.map, fit.schema);
  // Any other fit keeps them all, so that a warm start gives what one longer fit would.
  if (is_automatic) drop_unused_features(ensemble, fit.schema);
  return ensemble;
}

}  // namespace vectorforge
