#include "rounds.hpp"

namespace vectorforge {

void EarlyStopping::record(const History& history, size_t round) {
  if (round <= best_) return;
  if (rule_.looks_back || rule_.patience == kUnlimited) {
    best_ = round;
    if (round <= rule_.patience) progress_ = round;
    for (size_t back = 1; progress_ < round && back <= rule_.patience; ++back) {
      if (beats(history, round, round - back, 0)) progress_ = round;
    }
    return;
  }
  if (beats(history, round, best_, 0)) best_ = round;
  if (beats(history, round, progress_, rule_.tolerance)) progress_ = round;
}

bool EarlyStopping::beats(const History& history, size_t round, size_t other,
                          double tolerance) const {
  double now = history.error(round), then = history.error(other);
  if (now == then && rule_.loss_breaks_ties)
    now = history.validation[round].loss, then = history.validation[other].loss;
  return now < then - std::fabs(then) * tolerance - rule_.min_improvement;
}

size_t run_rounds(size_t most, const std::function<void(size_t)>& grow, const History& history,
                  EarlyStopping& stopping, const RoundObserver& observer) {
  for (size_t round = 1; round <= most; ++round) {
    grow(round);
    stopping.record(history, round);
    if (!observer(round) || stopping.is_over(round)) return round;
  }
  return most;
}

}  // namespace vectorforge
