// The terms of an additive model, as a table and as text.
//
// Each round of such a model is one term, and its results are:
//
//   additive.first, additive.second  each term's features; the second is missing except in a pair
//   additive.spread                  for each leaf, the standard deviation of its value over folds
//   additive.loss                    the held-out loss with no terms, without pairs, and with all
//   card.*                           see additive/card_measures.hpp and scorecard.hpp
#pragma once

#include "wording.hpp"

namespace vectorforge {

inline bool is_additive(const Model& model) { return model.type == "AdditiveBoosting"; }

struct TermFeatures {
  u32 first;
  std::optional<u32> second;
};

// Refuses any other model, and a file whose terms do not match its trees.
std::vector<TermFeatures> term_features(const Model& model);

// A row for each score's intercept, and then one for each leaf. The arrays of a term's second
// feature have names that end in 2. A row's `categories` are the next `count` of those labels.
Record term_table(const Model& model, const Wording& wording = {});

// What printing a scorecard shows after its first line, or nothing for any other model.
Texts scorecard_lines(const Model& model);

}  // namespace vectorforge
