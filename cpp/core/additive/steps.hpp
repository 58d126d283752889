// The step that one term takes in a round of boosting, from the gradient sums of its cells.
#pragma once

#include "axis.hpp"

namespace vectorforge {

struct StepScale {
  double row_hessian;  // of about one row's worth of evidence
  double noise;        // the gain that one free value is expected to have by chance
};

class StepFinder {
 public:
  // Sums the rows' weighted derivatives by cell, and returns the gain of the term's step.
  double assess(const TermShape& term, Span<const GradientPair> rows, StepScale scale);
  // Whether the categories of that term differ by far more than chance would make them.
  bool stands_out() const;
  // That step's Newton value for each cell. It is valid until the next call.
  Numbers& step();

  const std::vector<GradientPair>& sums() const { return sums_; }

 private:
  using Sums = std::vector<GradientPair>;

  double gain_of(const Axis& axis, const GradientPair* sums, double* cut_gains = nullptr) const;
  void fit_line(const Axis& axis, const GradientPair* sums, Numbers& values);
  double add_bumps();
  // Calls visit(cut) with `halves_` holding the two sides of each first cut of a pair.
  template <class Visit>
  void for_each_cut(bool is_transposed, Visit visit);

  const TermShape* term_ = nullptr;
  StepScale scale_{};
  Sums sums_, halves_[2], best_halves_[2];
  size_t best_cut_ = 0, turns_ = 0;
  bool is_transposed_ = false;  // whether the best first cut is on the second axis
  Numbers values_, lines_[2], weights_;
};

// Makes the values of the cells from 1 on rise, or with a `sign` of -1 fall, by the least change.
void make_monotonic(Numbers& values, const std::vector<GradientPair>& sums, double sign);

}  // namespace vectorforge
