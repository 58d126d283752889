// The loop over the rounds of boosting, and when it stops.
#pragma once

#include "history.hpp"

namespace vectorforge {

struct StoppingRule {
  // The fit stops after this many rounds without progress, and keeps its best round. With
  // kUnlimited, it runs to the end and keeps the last.
  size_t patience = kUnlimited;
  // Progress is a fall of the held-out error by more than this share of it.
  double tolerance = 0;
  // A round must also lower the error by more than this to count as better at all.
  double min_improvement = 0;
  // A metric such as accuracy can stand still while the model improves. The loss then decides.
  bool loss_breaks_ties = false;
  // scikit-learn's rule in place of the above: the fit stops at the first round that is no better
  // than any of the `patience` rounds before it, and keeps that round.
  bool looks_back = false;
};

// Watches the validation errors of a history, round by round.
class EarlyStopping {
 public:
  // No round before `first` is ever the best.
  EarlyStopping(StoppingRule rule, size_t first) : rule_(rule), best_(first), progress_(first) {}

  void record(const History& history, size_t round);
  // Counts the patience from this round on, as if it had made progress.
  void restart(size_t round) { progress_ = round; }

  // Makes this round the one to keep, whatever its error.
  void keep(size_t round) { best_ = round; }

  size_t best() const { return best_; }
  bool is_over(size_t round) const {
    return round > progress_ && (rule_.looks_back || round - progress_ >= rule_.patience);
  }

 private:
  bool beats(const History& history, size_t round, size_t other, double tolerance) const;

  StoppingRule rule_;
  size_t best_, progress_;
};

// It is called after each round, which counts from 1, and returns whether the fit should go on.
using RoundObserver = std::function<bool(size_t round)>;

// Calls grow(round), which must add that round's losses to the history, for up to `most` rounds.
// Returns how many it ran.
size_t run_rounds(size_t most, const std::function<void(size_t)>& grow, const History& history,
                  EarlyStopping& stopping, const RoundObserver& observer);

}  // namespace vectorforge
