// The best stump of several subsets of the same rows. Each lane is one subset, so one pass over a
// sorted column serves them all, and a row adds zero to the lanes of the subsets that lack it.
#pragma once

#include "logarithm.hpp"

namespace vectorforge {
namespace {

template <class T, size_t Width, Merit kMerit>
class Stumps {
  using V = Vector<T, Width>;
  using Bit = std::conditional_t<sizeof(T) == 8, i64, i32>;
  using Bits = Vector<Bit, Width>;
  // So few sums stay in registers.
  static constexpr size_t kFixed = kMerit == Merit::squared_mean ? 2 : kMerit == Merit::margin;

 public:
  static void run(const StumpRows& rows, Span<const StumpColumn> columns, StumpVector* scratch,
                  double* leaves, double* stumps) {
    for (size_t first = 0; first < rows.subsets; first += Width)
      Stumps(rows, first, reinterpret_cast<V*>(scratch))
          .fit(columns, leaves + first, stumps + first);
  }

 private:
  // The sums of some rows, and after them their number, if there is a least size for a leaf.
  struct Sums {
    V own[kFixed + 1];
    V* stored;

    V& operator[](size_t k) { return kFixed ? own[k] : stored[k]; }
  };

  Stumps(const StumpRows& rows, size_t first, V* scratch) : rows_(rows), scratch_(scratch) {
    for (size_t j = 0; j < Width; ++j) lane_bits_[j] = Bit{1} << (first + j);
  }

  size_t size() const { return kFixed ? kFixed : rows_.sums; }
  const double* terms_of(u32 row) const {
    return rows_.terms + row * (!kFixed && rows_.labels ? 2 : size() + 1);
  }
  // The term in the lanes that have the row, and 0 in the others.
  V spread(u32 row, double term) const {
    const Bits has = lane_bits_ & static_cast<Bit>(rows_.members[row]);
    return has != 0 ? static_cast<T>(term) - V{} : V{};
  }

  Sums zeros(size_t place) const {
    Sums sums{{}, scratch_ + place * (size() + 1)};
    for (size_t k = 0; k <= size(); ++k) sums[k] = V{};
    return sums;
  }

  void add_row(Sums& sums, u32 row) const {
    const double* terms = terms_of(row) + 1;
    if (!kFixed && rows_.labels) {
      sums[rows_.labels[row]] += spread(row, *terms);
    } else {
      for (size_t k = 0; k < size(); ++k) sums[k] += spread(row, terms[k]);
    }
    if (rows_.min_rows > 1) sums[size()] += spread(row, 1);
  }

  static V magnitude(V x) { return greater(x, -x); }
  static V times_logarithm(V x) { return x * logarithm<Vector<u64, Width>>(greater(x, V{} + 1)); }

  // The merit of the two sides of a cut. It may be NaN if a side is empty.
  V merit(Sums& left, Sums& all) const {
    if constexpr (kMerit == Merit::squared_mean) {
      // This is the gain over a leaf, times the weight, which `fit` makes up for.
      const V deviation = left[1] * all[0] - all[1] * left[0];
      return deviation * deviation / (left[0] * (all[0] - left[0]));
    } else if constexpr (kMerit == Merit::margin) {
      return magnitude(left[0]) + magnitude(all[0] - left[0]);
    } else if constexpr (kMerit == Merit::largest) {
      V most_left{}, most_right{};
      for (size_t k = 0; k < size(); ++k)
        most_left = greater(left[k], most_left), most_right = greater(all[k] - left[k], most_right);
      return most_left + most_right;
    } else {
      V left_weight{}, right_weight{}, left_terms{}, right_terms{};
      for (size_t k = 0; k < size(); ++k) {
        const V own = left[k], other = all[k] - own;
        left_weight += own, right_weight += other;
        left_terms += kMerit == Merit::squares ? own * own : times_logarithm(own);
        right_terms += kMerit == Merit::squares ? other * other : times_logarithm(other);
      }
      if (kMerit == Merit::information)
        return (left_terms - times_logarithm(left_weight)) +
               (right_terms - times_logarithm(right_weight));
      left_weight = greater(left_weight, V{} + 1), right_weight = greater(right_weight, V{} + 1);
      return (left_terms * right_weight + right_terms * left_weight) / (left_weight * right_weight);
    }
  }

  V better(V best, Sums& left, Sums& all) const {
    const V own = greater(merit(left, all), best);
    if (rows_.min_rows <= 1) return own;
    return lesser(left[size()], all[size()] - left[size()]) >= static_cast<T>(rows_.min_rows)
               ? own
               : best;
  }

  // Tries each cut, with the items before `first` on the right.
  V try_cuts(const u64* items, size_t first, Sums all, V best) const {
    Sums left = zeros(1);
    for (size_t i = first; i < rows_.count; ++i) {
      add_row(left, static_cast<u32>(items[i]));
      if ((items[i] ^ items[i + 1]) >> 32) best = better(best, left, all);
    }
    return best;
  }

  // For a mean or two classes, the best set is all the categories up to some mean (Fisher 1958).
  // Each lane has its own order of them, so each category's mean is tried as that limit.
  V try_ordered(const V* bins, size_t categories, Sums all, V best) const {
    const V* const end = bins + categories * (kFixed + 1);
    for (const V* limit = bins; limit < end; limit += kFixed + 1) {
      Sums left = zeros(1);
      for (const V* bin = bins; bin < end; bin += kFixed + 1) {
        const Bits is_below = kFixed == 2 ? bin[1] * limit[0] <= limit[1] * bin[0] : bin[0] < 0;
        for (size_t k = 0; k < kFixed; ++k) left[k] += is_below ? bin[k] : V{};
      }
      best = better(best, left, all);
    }
    return best;
  }

  V try_categories(const StumpColumn& column, Sums all, V best) const {
    const size_t stride = size() + 1;
    V* const bins = scratch_ + 2 * stride;
    for (size_t i = 0, category = 0; category < column.categories; ++category) {
      Sums bin = zeros(2 + category);
      do {
        add_row(bin, static_cast<u32>(column.items[i++]));
      } while (!((column.items[i - 1] ^ column.items[i]) >> 32));
      for (size_t k = 0; k < stride; ++k) bins[category * stride + k] = bin[k];
    }
    if (kFixed && rows_.min_rows <= 1) return try_ordered(bins, column.categories, all, best);
    // Otherwise every set is tried, in an order in which each differs from the last by one.
    Sums left = zeros(1);
    for (u32 step = 1; step < u32{1} << (column.categories - 1); ++step) {
      V* moved = bins + static_cast<size_t>(__builtin_ctz(step)) * stride;
      for (size_t k = 0; k < stride; ++k) left[k] += moved[k], moved[k] = -moved[k];
      best = better(best, left, all);
    }
    return best;
  }

  void fit(Span<const StumpColumn> columns, double* leaves, double* stumps) const {
    Sums all = zeros(0), none = zeros(1);
    V base{};
    for (u32 row = 0; row < rows_.count; ++row)
      add_row(all, row), base += spread(row, *terms_of(row));
    V leaf = kMerit == Merit::squared_mean ? V{} : merit(none, all), best = leaf;
    for (const StumpColumn& column : columns) {
      if (column.categories) {
        best = try_categories(column, all, best);
        continue;
      }
      best = try_cuts(column.items, 0, all, best);
      size_t missing = 0;
      while (column.items[missing] >> 32 == 0) ++missing;
      if (missing) best = try_cuts(column.items, missing, all, best);
    }
    if constexpr (kMerit == Merit::squared_mean) {
      const V weight = greater(all[0], V{} + 1);
      leaf = all[1] * all[1] / weight, best = leaf + best / weight;
    }
    for (size_t j = 0; j < Width; ++j) leaves[j] = base[j] - leaf[j], stumps[j] = base[j] - best[j];
  }

  const StumpRows rows_;
  V* const scratch_;
  Bits lane_bits_{};
};

template <size_t Width>
void fit_stumps(const StumpRows& rows, Span<const StumpColumn> columns, StumpVector* scratch,
                double* leaves, double* stumps) {
  auto run = Stumps<double, Width, Merit::squared_mean>::run;
  if (rows.merit == Merit::squares) run = Stumps<double, Width, Merit::squares>::run;
  if (rows.merit == Merit::information) run = Stumps<double, Width, Merit::information>::run;
  if (rows.merit == Merit::margin) {
    run = rows.is_narrow ? Stumps<i32, 2 * Width, Merit::margin>::run
                         : Stumps<double, Width, Merit::margin>::run;
  }
  if (rows.merit == Merit::largest) {
    run = rows.is_narrow ? Stumps<i32, 2 * Width, Merit::largest>::run
                         : Stumps<double, Width, Merit::largest>::run;
  }
  run(rows, columns, scratch, leaves, stumps);
}

}  // namespace
}  // namespace vectorforge
