// One tree's gradients and hessians in fixed point, so that their sums are exact in any order.
#pragma once

#include "../objectives/objective.hpp"
#include "../support/buffer.hpp"
#include "../support/random.hpp"
#include "gradient_sum.hpp"

namespace vectorforge {

// The derivatives of one output, in the rows that a tree learns from.
struct Derivatives {
  const Objective& objective;
  const ScoredRows& rows;
  size_t output;
  Span<const u32> drawn;  // ascending
  const Weights& weights;

  Span<const u32> drawn_in(RowRange range) const;
  // Writes those of the range's drawn rows in turn, times their weights, and returns those rows.
  // `out` needs room for the whole range.
  Span<const u32> write(RowRange range, GradientPair* out) const;

  size_t chunks() const { return divide_up(rows.count, kChunkRows); }
  // A large table's chunks are handed out several at a time.
  size_t chunks_in_task(const Worker& worker) const {
    return std::clamp<size_t>(chunks() / (4 * worker.pool.size()), 1, 4);
  }
  // Calls body(helper, chunk, range) for each chunk of rows. Idle workers join in.
  template <class Body>
  void for_each_chunk(Worker& worker, Body body) const {
    const size_t step = chunks_in_task(worker);
    worker.pool.for_each(worker, divide_up(chunks(), step), [&](Worker& helper, size_t task) {
      for (size_t chunk = task * step; chunk < std::min(chunks(), (task + 1) * step); ++chunk)
        body(helper, chunk,
             RowRange{chunk * kChunkRows, std::min(rows.count, (chunk + 1) * kChunkRows)});
      helper.tick(step * kChunkRows);
    });
  }
};

// The sums and the greatest of the absolute values of some rows' derivatives.
struct Magnitudes {
  GradientPair total{}, greatest{};

  static Magnitudes of(Span<const GradientPair> pairs);
  void add(const Magnitudes& other);
  // Throws if they are too large to be those of a sound fit.
  void check() const;
};

// How a tree's gradients are rounded.
struct Rounding {
  Random random;
  size_t first_chunk;  // of this shard, in the whole table
  double negligible;   // an unweighted derivative that is too small to matter
  // If this is below 1, the tree is grown on at most about that share of the rows. They are drawn
  // by the size of their derivatives, which are scaled up to stand for the others.
  double share;
};

class Gradients {
 public:
  // In full: the gradients of all rows share 61 bits.
  void compute(const Derivatives& derivatives, Worker& worker);
  // Rounded to about 8 bits, which is enough to search with. Returns false if they differ too much
  // in size for that. Otherwise it gives the sample its rows.
  bool round(const Derivatives& derivatives, const Rounding& rounding, Sample& sample,
             Worker& worker);

  // Whether their sums are too coarse to fit leaves with. Even in full, the hessians of millions of
  // rows have few bits each.
  bool are_coarse() const { return are_rounded_ || layout.is_coarse(); }
  RowSums rows() const {
    return {are_rounded_ ? nullptr : full_.data(), are_rounded_ ? rounded_.data() : nullptr,
            layout};
  }
  GradientSum sum(Span<const u32> rows) const;

  GradientSum::Layout layout;
  // The gradient and the hessian that one fixed-point step stands for.
  double gradient_unit = 1, hessian_unit = 1;
  Magnitudes magnitudes;  // of all rows

 private:
  bool are_rounded_ = false;
  Buffer<GradientSum> full_;
  Buffer<ShortSum> rounded_;
  Buffer<u32> drawn_;
};

[[noreturn]] void reject_divergence();

}  // namespace vectorforge
