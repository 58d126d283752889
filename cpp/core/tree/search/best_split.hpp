// The best split found so far in a node, and the rules that break ties.
#pragma once

#include "../../support/arithmetic.hpp"
#include "../../support/kernels/kernels.hpp"
#include "feature_draw.hpp"

#include <tuple>

namespace vectorforge {

struct Candidate {
  double score = -kInfinity;
  Fraction exact;  // orders candidates without rounding, if the scorer can give it
  DrawnFeature pick{};
  Cut cut;
  i64 left_weight = 0, left_sum = 0;
  double threshold = kMissing;  // of a random cut, or of a cut between bins
  double middle = 0;
  double gain = 0;  // of a split of many categories, whose score is this gain at a discount
};

// Keeps the best candidate. Candidates have a total order, so the result does not depend on the
// order of the updates.
class BestSplit {
 public:
  // No candidate that scores less than this can win.
  double score_to_beat() const { return score_to_beat_; }
  bool exists() const { return best_.score > -kInfinity; }
  const Candidate& candidate() const { return best_; }

  bool update(const Candidate& candidate) {
    if (candidate.score <= near_tie_limit_ && !wins_near_tie(candidate)) return false;
    best_ = candidate;
    const double rounding = candidate.exact.denominator ? std::fabs(candidate.score) * 1e-13 : 0;
    score_to_beat_ = candidate.score - rounding;
    near_tie_limit_ = candidate.score + rounding;
    return true;
  }

  void merge(const BestSplit& other) {
    if (update(other.best_)) left_codes = other.left_codes, right_codes = other.right_codes;
  }

  // The categories on each side of the latest category split that became the best.
  std::vector<u32> left_codes, right_codes;

 private:
  bool wins_near_tie(const Candidate& candidate) const {
    if (candidate.score < score_to_beat_) return false;
    const int order = candidate.exact.denominator ? compare(candidate.exact, best_.exact) : 0;
    const auto precedence = [](const Candidate& c) {
      return std::tuple(c.pick.order, c.cut.rank, !c.cut.missing_left);
    };
    return order != 0 ? order > 0 : precedence(candidate) < precedence(best_);
  }

  Candidate best_;
  double score_to_beat_ = std::numeric_limits<double>::lowest(), near_tie_limit_ = -kInfinity;
};

}  // namespace vectorforge
