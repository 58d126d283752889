// The parameters of a boosting fit, read and checked.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../objectives/registry.hpp"
#include "recipe.hpp"
#include "rounds.hpp"

namespace vectorforge {

// The settings that automatic boosting is free to choose. All are false for a plain booster.
struct OpenSettings {
  bool rounds = false, depth = false, rate = false, leaf = false, l2 = false, rows = false,
       mtry = false;
};

struct BoostingRequest {
  NewObjective make_objective;
  std::shared_ptr<const Objective> objective;  // for questions about the loss
  OpenSettings open;
  Recipe recipe;  // with a plain booster's values for what is "auto"
  size_t rounds, max_bins;
  StoppingRule stopping;
  size_t rows;      // of positive weight
  int l2_exponent;  // the user's l2_regularization is the recipe's times 2 to this power
  Random seed;
  bool intervals;
  StoppingMetric metric;

  const double* balanced_to = nullptr;  // see Balance
  bool scores_out_of_bag = false;
  bool calls_back = false;  // whether the user's callbacks follow the rounds
};

// For the parameters of any learner.
inline bool boosts_automatically(const Parameters& parameters) {
  return parameters.allows("ntrees", "auto") && parameters.is_word("ntrees", "auto");
}

inline bool needs_queries(const Parameters& parameters) {
  return ranks(parameters) ||
         (parameters.allows("metric", "ndcg") && parameters.is_word("metric", "ndcg"));
}

void check_boosted_offsets(const FitContext& fit, const Objective& objective);

// If the fit's rows only stand for a larger table, `represented` is its rows of positive weight.
BoostingRequest read_boosting_request(FitContext& fit, std::optional<size_t> represented = {});

// Puts "auto" in the model file for each open setting.
void store_open_settings(const OpenSettings& open, Parameters& parameters);

}  // namespace vectorforge
