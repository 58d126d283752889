// The step of a number is the mean of all of its stumps, weighted by their gains. So it is steep
// where some cuts stand out, and a gentle slope where many do about as well. The step of categories
// is their shrunk Newton values. A pair's step cuts one axis in two, and takes such a step along
// the other on each side.
#include "steps.hpp"

namespace vectorforge {

namespace {

// L2 penalties, in rows.
constexpr double kCutPenalty = 6, kCategoryPenalty = 10;
// In multiples of the noise: what each free value's gain is reduced by, and what a bump must gain.
constexpr double kChanceOfValue = 0.5, kChanceOfBump = 7;

void add(GradientPair& to, GradientPair more) {
  to.gradient += more.gradient, to.hessian += more.hessian;
}
GradientPair without(GradientPair all, GradientPair part) {
  return {all.gradient - part.gradient, std::max(0.0, all.hessian - part.hessian)};
}
double newton(GradientPair sum, double l2) { return -sum.gradient / (sum.hessian + l2); }
double gain(GradientPair sum, double l2) { return -sum.gradient * newton(sum, l2); }

GradientPair present_total(const Axis& axis, const GradientPair* sums) {
  GradientPair total{0, 0};
  for (size_t cell = 1; cell < axis.size(); ++cell) add(total, sums[cell]);
  return total;
}

}  // namespace

// `cut_gains` gets what the cut after each cell gains over none.
double StepFinder::gain_of(const Axis& axis, const GradientPair* sums, double* cut_gains) const {
  const double l2 = (axis.is_categorical ? kCategoryPenalty : kCutPenalty) * scale_.row_hessian;
  double free_values = 0;
  for (size_t cell = 0; cell < (axis.is_categorical ? axis.size() : 1); ++cell) {
    const GradientPair sum = sums[cell];
    free_values += (sum.gradient * sum.gradient - kChanceOfValue * scale_.noise * sum.hessian) /
                   (sum.hessian + l2);
  }
  if (axis.is_categorical) return free_values;
  const GradientPair total = present_total(axis, sums);
  const double whole = gain(total, l2);
  double best = 0;
  GradientPair left{0, 0};
  for (size_t cell = 1; cell + 1 < axis.size(); ++cell) {
    add(left, sums[cell]);
    const double own = gain(left, l2) + gain(without(total, left), l2) - whole;
    if (cut_gains) cut_gains[cell] = own;
    best = std::max(best, own);
  }
  return free_values + whole + best;
}

void StepFinder::fit_line(const Axis& axis, const GradientPair* sums, Numbers& values) {
  const double l2 = (axis.is_categorical ? kCategoryPenalty : kCutPenalty) * scale_.row_hessian;
  const size_t size = axis.size();
  values.assign(size, 0);
  for (size_t cell = 0; cell < (axis.is_categorical ? size : 1); ++cell)
    values[cell] = newton(sums[cell], l2);
  if (axis.is_categorical) return;

  weights_.assign(size, 0);
  gain_of(axis, sums, weights_.data());
  const GradientPair total = present_total(axis, sums);
  const double best = *std::max_element(weights_.begin(), weights_.end());
  if (!(best > 0)) return std::fill(values.begin() + 1, values.end(), newton(total, l2));
  // Each stump adds its left value to the first cell, and its jump to the cell after its cut.
  double all_weights = 0;
  GradientPair left{0, 0};
  for (size_t cell = 1; cell + 1 < size; ++cell) {
    add(left, sums[cell]);
    const double weight = weights_[cell] / best;
    if (weight < 0.01) continue;
    const double low = newton(left, l2), high = newton(without(total, left), l2);
    values[1] += weight * low, values[cell + 1] = weight * (high - low), all_weights += weight;
  }
  double running = 0;
  for (size_t cell = 1; cell < size; ++cell) values[cell] = (running += values[cell]) / all_weights;
}

// Stumps would need hundreds of rounds for a narrow peak. So the step also takes the Newton value
// of every run of cells, from long to short, in which what it leaves is far beyond chance. The runs
// start elsewhere each time. Returns their gain.
double StepFinder::add_bumps() {
  const double l2 = kCutPenalty * scale_.row_hessian, chance = kChanceOfBump * scale_.noise;
  const size_t size = values_.size(), turn = 157 * ++turns_;
  double gained = 0;
  for (size_t length = size_t{1} << bit_width(size / 8); length > 0; length /= 2) {
    for (size_t first = 1, end = 2 + turn % length; first < size; first = end, end += length) {
      GradientPair left{0, 0};
      for (size_t cell = first; cell < std::min(end, size); ++cell)
        add(left,
            {sums_[cell].gradient + sums_[cell].hessian * values_[cell], sums_[cell].hessian});
      const double own = gain(left, l2);
      if (!(own > chance)) continue;
      gained += own - chance;
      for (size_t cell = first; cell < std::min(end, size); ++cell)
        values_[cell] += newton(left, l2) * (1 - chance / own);
    }
  }
  return gained;
}

// The first side of a cut is the cells up to it, or for categories that one cell.
template <class Visit>
void StepFinder::for_each_cut(bool is_transposed, Visit visit) {
  const Axis& cut_axis = *(is_transposed ? term_->second : term_->first);
  const size_t length = (is_transposed ? term_->first : term_->second)->size();
  const size_t across = is_transposed ? 1 : length, along = is_transposed ? cut_axis.size() : 1;
  Sums totals(length, {0, 0});
  for (size_t cut = 0; cut < cut_axis.size(); ++cut) {
    for (size_t k = 0; k < length; ++k) add(totals[k], sums_[cut * across + k * along]);
  }
  for (Sums& half : halves_) half.assign(length, {0, 0});
  for (size_t cut = 0; cut + !cut_axis.is_categorical < cut_axis.size(); ++cut) {
    if (cut_axis.rows[cut] == 0) continue;
    for (size_t k = 0; k < length; ++k) {
      if (cut_axis.is_categorical) halves_[0][k] = {0, 0};
      add(halves_[0][k], sums_[cut * across + k * along]);
      halves_[1][k] = without(totals[k], halves_[0][k]);
    }
    visit(cut);
  }
}

double StepFinder::assess(const TermShape& term, Span<const GradientPair> rows, StepScale scale) {
  term_ = &term, scale_ = scale;
  sums_.assign(term.size(), {0, 0});
  const u16* cells = term.cell_of();
  GradientPair* sums = sums_.data();
  for (size_t row = 0; row < rows.size; ++row) add(sums[cells[row]], rows[row]);
  if (!term.second) {
    fit_line(*term.first, sums, values_);
    return gain_of(*term.first, sums) + (term.first->is_categorical ? 0 : add_bumps());
  }

  double best = -kInfinity;
  for (const bool is_transposed : {false, true}) {
    const Axis& other = *(is_transposed ? term.first : term.second);
    for_each_cut(is_transposed, [&](size_t cut) {
      const double own = gain_of(other, halves_[0].data()) + gain_of(other, halves_[1].data());
      if (!(own > best)) return;
      best = own, best_cut_ = cut, is_transposed_ = is_transposed;
      best_halves_[0] = halves_[0], best_halves_[1] = halves_[1];
    });
  }
  return best;
}

// By chance, each cell's squared gradient is the noise times its hessian, times a chi-squared.
bool StepFinder::stands_out() const {
  const double l2 = kCategoryPenalty * scale_.row_hessian;
  double excess = 0, variance = 0;
  for (const GradientPair sum : sums_) {
    const double share = sum.hessian / (sum.hessian + l2);
    excess += gain(sum, l2) - scale_.noise * share, variance += 2 * share * share;
  }
  return excess > 3 * scale_.noise * std::sqrt(variance);
}

Numbers& StepFinder::step() {
  if (!term_->second) return values_;
  const Axis& other = *(is_transposed_ ? term_->first : term_->second);
  const bool takes_one = (is_transposed_ ? term_->second : term_->first)->is_categorical;
  for (size_t side = 0; side < 2; ++side) fit_line(other, best_halves_[side].data(), lines_[side]);
  values_.clear();
  for (size_t i = 0; i < term_->first->size(); ++i) {
    for (size_t j = 0; j < term_->width(); ++j) {
      const size_t cut = is_transposed_ ? j : i;
      values_.push_back(
          lines_[takes_one ? cut != best_cut_ : cut > best_cut_][is_transposed_ ? i : j]);
    }
  }
  return values_;
}

// Adjacent cells that are out of order are pooled into their weighted mean.
void make_monotonic(Numbers& values, const std::vector<GradientPair>& sums, double sign) {
  struct Pool {
    double value, weight;
    size_t end;
  };
  std::vector<Pool> pools;
  for (size_t cell = 1; cell < values.size(); ++cell) {
    Pool pool{values[cell], sums[cell].hessian, cell + 1};
    for (; !pools.empty() && sign * pools.back().value > sign * pool.value; pools.pop_back()) {
      const double weight = pools.back().weight + pool.weight;
      pool.value +=
          (pools.back().value - pool.value) * (weight > 0 ? pools.back().weight / weight : 0.5);
      pool.weight = weight;
    }
    pools.push_back(pool);
  }
  size_t cell = 1;
  for (const Pool& pool : pools) {
    while (cell < pool.end) values[cell++] = pool.value;
  }
}

}  // namespace vectorforge
