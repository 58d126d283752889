// The settings of a booster, round by round.
#pragma once

#include "booster.hpp"

namespace vectorforge {

struct Recipe {
  BoosterOptions options;  // with the learning rate of the first round
  double row_share = 1;    // of the training rows, in each round
  // The learning rate rises by its first value in every 100 rounds, up to this. So a table that is
  // learned slowly gets there in time, and a noisy one stops while the steps are still short.
  double top_rate = 0;
  // The first rounds grow stumps, with long steps. The deeper trees are then left to find only what
  // the columns do not explain one by one.
  size_t stumps = 0;
  bool has_searched = true;  // whether it may split on the features that a search has found

  // `round` counts from 0.
  BoosterOptions at(size_t round) const {
    BoosterOptions now = options;
    const double rate = options.learning_rate * (round < stumps ? 3 : 1);
    const double risen = rate * (1 + static_cast<double>(round) / 100);
    now.learning_rate = std::max(options.learning_rate, std::min(risen, top_rate));
    if (round < stumps) now.tree.max_depth = 1;
    return now;
  }
};

}  // namespace vectorforge
