// The SHAP values of one tree for a block of rows. explain/shap.cpp derives the formulas.
#pragma once

#include "vector.hpp"

namespace vectorforge {
namespace {

template <size_t Width>
struct Shapley {
  using Doubles = Vector<double, Width>;
  using Bits = Vector<u64, Width>;

  static Bits lane_bits() {
    Bits bits{};
#pragma GCC unroll 8
    for (size_t j = 0; j < Width; ++j) bits[j] = u64{1} << j;
    return bits;
  }

  static void divide(Span<const NumberTest> tests, const NumberCells* columns, u64* goes_right) {
    for (const NumberTest& test : tests) {
      const NumberCells& cells = columns[test.column];
      Bits found{};
#pragma GCC unroll 8
      for (size_t r = 0; r < kShapRows; r += Width)
        found = load<Doubles>(cells.values + r) > test.threshold ? found | lane_bits() << r : found;
      u64 all = cells.missing * test.missing_right;
#pragma GCC unroll 8
      for (size_t j = 0; j < Width; ++j) all |= found[j];
      goes_right[test.place] = all;
    }
  }

  // `value` in the lanes whose bit is set, and otherwise 0.
  static Bits where(u64 rows, double value) {
    const Bits all = Bits{} + bit_cast<u64>(value);
    if constexpr (Width > 2) return ((Bits{} + rows) & lane_bits()) != 0 ? all : Bits{};
    static constexpr u64 kMasks[] = {0, 0, ~u64{0}, 0, 0, ~u64{0}, ~u64{0}, ~u64{0}};
    return all & load<Bits>(kMasks + rows % 4 * 2);
  }

  template <size_t Points>
  struct Walk {
    const ShapTree& tree;
    const size_t rows;
    ShapFrame* const frames;
    double* const sums;
    const size_t stride;

    // Returns the rows whose turn is to the left, and to the right.
    std::pair<u64, u64> turning_rows(const ShapSplit& split) const {
      const ShapFrame* earlier = split.earlier ? frames + split.earlier - 1 : nullptr;
      const u64 passed = earlier ? earlier->passing[earlier->side] : ~u64{0},
                right = passed & tree.goes_right[split.node];
      return {passed ^ right, right};
    }

    // Writes t / F, and the quadrature's weight times s / F^2.
    void find_factors(const ShapSplit& split, double* slopes, double* weights) const {
#pragma GCC unroll 4
      for (size_t q = 0; q < Points; ++q) {
        const auto [t, rest, weight] = tree.points[q];
        const double inverse = 1 / (split.earlier_share * rest + t);
        slopes[q] = t * inverse, weights[q] = weight * split.earlier_share * inverse * inverse;
      }
    }

    void enter(ShapFrame& frame, const ShapSplit& split) const {
      const auto [left, right] = turning_rows(split);
      frame.split = &split, frame.passing[0] = left, frame.passing[1] = right;
      find_factors(split, frame.slope, frame.weight);
      const double to_left = split.shares[1], to_right = -split.shares[0];
      for (size_t r = 0; r < rows; r += Width)
        store(frame.turn + r, where(left >> r, to_left) | where(right >> r, to_right));
    }

    // Half of all splits have two leaves. Such a child needs no frame, and far less arithmetic.
    void add_last_split(ShapFrame& parent, const ShapSplit split) const {
      const auto [left, right] = turning_rows(split);
      const double gap = split.values[0] - split.values[1],
                   share = parent.split->shares[parent.side];
      const double mean = split.values[0] * split.shares[0] + split.values[1] * split.shares[1];
      double slopes[Points], weights[Points], by_turn[Points];
      find_factors(split, slopes, weights);
#pragma GCC unroll 4
      for (size_t q = 0; q < Points; ++q)
        by_turn[q] = weights[q] * (parent.side ? -parent.slope[q] : parent.slope[q]),
        weights[q] *= share;
      ShapFrame::Rows* out = parent.below[parent.side];
      double* own = sums + split.feature * stride;
      const double to_left = split.shares[1] * gap, to_right = -split.shares[0] * gap;
      for (size_t r = 0; r < rows; r += Width) {
        const Doubles turn =
            reinterpret_cast<Doubles>(where(left >> r, to_left) | where(right >> r, to_right));
        const Doubles parent_turn = load<Doubles>(parent.turn + r);
        Doubles integral{};
#pragma GCC unroll 4
        for (size_t q = 0; q < Points; ++q) {
          integral +=
              load<Doubles>(parent.product[q] + r) * (weights[q] + parent_turn * by_turn[q]);
          store(out[q] + r, mean + slopes[q] * turn);
        }
        store(own + r, load<Doubles>(own + r) + integral * turn);
      }
    }

    void go_down(ShapFrame& frame) const {
      const size_t side = frame.side;
      const double share = frame.split->shares[side];
      double slopes[Points];
#pragma GCC unroll 4
      for (size_t q = 0; q < Points; ++q) slopes[q] = side ? -frame.slope[q] : frame.slope[q];
      for (size_t r = 0; r < rows; r += Width) {
        const Doubles turn = load<Doubles>(frame.turn + r);
#pragma GCC unroll 4
        for (size_t q = 0; q < Points; ++q)
          store((&frame)[1].product[q] + r,
                load<Doubles>(frame.product[q] + r) * (share + turn * slopes[q]));
      }
    }

    template <bool kLeftLeaf, bool kRightLeaf>
    void leave(const ShapFrame& frame, ShapFrame::Rows* out) const {
      const ShapSplit split = *frame.split;
      double slopes[Points], weights[Points];
#pragma GCC unroll 4
      for (size_t q = 0; q < Points; ++q) slopes[q] = frame.slope[q], weights[q] = frame.weight[q];
      double* own = sums + split.feature * stride;
      for (size_t r = 0; r < rows; r += Width) {
        const Doubles turn = load<Doubles>(frame.turn + r);
        Doubles integral{};
#pragma GCC unroll 4
        for (size_t q = 0; q < Points; ++q) {
          const Doubles left =
              kLeftLeaf ? split.values[0] - Doubles{} : load<Doubles>(frame.below[0][q] + r);
          const Doubles right =
              kRightLeaf ? split.values[1] - Doubles{} : load<Doubles>(frame.below[1][q] + r);
          const Doubles gap = left - right;
          integral += gap * weights[q] * load<Doubles>(frame.product[q] + r);
          store(out[q] + r,
                left * split.shares[0] + right * split.shares[1] + gap * slopes[q] * turn);
        }
        store(own + r, load<Doubles>(own + r) + integral * turn);
      }
    }

    void leave(ShapFrame& frame) const {
      // Nothing needs the root's result.
      ShapFrame::Rows* out =
          &frame == frames ? frame.below[0] : (&frame)[-1].below[(&frame)[-1].side];
      const bool* has_leaf = frame.split->has_leaf;
      if (has_leaf[0])
        return has_leaf[1] ? leave<true, true>(frame, out) : leave<true, false>(frame, out);
      has_leaf[1] ? leave<false, true>(frame, out) : leave<false, false>(frame, out);
    }

    void run() const {
      for (size_t q = 0; q < Points; ++q) {
        for (size_t r = 0; r < rows; r += Width) store(frames->product[q] + r, Doubles{} + 1);
      }
      const ShapSplit* next = tree.splits.data;
      ShapFrame* frame = frames;
      enter(*frame, *next++);
      for (size_t side = 0;;) {
        if (side == 2) {
          leave(*frame);
          if (frame == frames) return;
          side = (--frame)->side + 1;
        } else if (frame->split->has_leaf[side]) {
          ++side;
        } else if (frame->side = side; next->has_leaf[0] & next->has_leaf[1]) {
          add_last_split(*frame, *next++), ++side;
        } else {
          go_down(*frame), enter(*++frame, *next++), side = 0;
        }
      }
    }
  };

  static void run(const ShapTree& tree, size_t rows, ShapFrame* frames, double* sums,
                  size_t stride) {
    if (tree.points.size == 1) return Walk<1>{tree, rows, frames, sums, stride}.run();
    if (tree.points.size == 2) return Walk<2>{tree, rows, frames, sums, stride}.run();
    if (tree.points.size == 3) return Walk<3>{tree, rows, frames, sums, stride}.run();
    Walk<kShapPoints>{tree, rows, frames, sums, stride}.run();
  }
};

}  // namespace
}  // namespace vectorforge
