#include "gradients.hpp"

#include "../support/kernels/vector.hpp"

namespace vectorforge {

namespace {

// A GradientPair, for one instruction to work on.
using Pair = Vector<double, 2>;
using PairBits = Vector<u64, 2>;

Pair absolute(const GradientPair& pair) {
  return reinterpret_cast<Pair>(load<PairBits>(&pair) & (~u64{0} >> 1));
}

}  // namespace

void reject_divergence() { throw InputError("the fit has diverged; lower learning_rate"); }

Span<const u32> Derivatives::drawn_in(RowRange range) const {
  if (drawn.size == rows.count) return drawn.first(range.end).after(range.begin);
  const u32* first = std::lower_bound(drawn.begin(), drawn.end(), range.begin);
  const size_t most = std::min(range.end - range.begin, static_cast<size_t>(drawn.end() - first));
  return {first, static_cast<size_t>(std::lower_bound(first, first + most, range.end) - first)};
}

Span<const u32> Derivatives::write(RowRange range, GradientPair* out) const {
  objective.gradients(rows, output, range, out);
  const Span<const u32> own = drawn_in(range);
  if (!weights.values.empty()) {
    const double* given = weights.values.data();
    for (size_t i = 0; i < own.size; ++i)
      store(out + i, load<Pair>(out + (own[i] - range.begin)) * given[own[i]]);
  } else if (own.size < range.end - range.begin) {
#pragma GCC unroll 4
    for (size_t i = 0; i < own.size; ++i) store(out + i, load<Pair>(out + (own[i] - range.begin)));
  }
  return own;
}

Magnitudes Magnitudes::of(Span<const GradientPair> pairs) {
  Pair total{}, greatest{};
  size_t i = 0;
  for (; i + 4 <= pairs.size; i += 4) {
    const Pair a = absolute(pairs[i]), b = absolute(pairs[i + 1]), c = absolute(pairs[i + 2]),
               d = absolute(pairs[i + 3]);
    total += (a + b) + (c + d), greatest = greater(greatest, greater(greater(a, b), greater(c, d)));
  }
  for (; i < pairs.size; ++i)
    total += absolute(pairs[i]), greatest = greater(greatest, absolute(pairs[i]));
  return {bit_cast<GradientPair>(total), bit_cast<GradientPair>(greatest)};
}

void Magnitudes::add(const Magnitudes& other) {
  total.gradient += other.total.gradient, total.hessian += other.total.hessian;
  greatest = bit_cast<GradientPair>(greater(absolute(greatest), absolute(other.greatest)));
}

void Magnitudes::check() const {
  if (!(total.gradient < 0x1p400 && total.hessian < 0x1p400)) reject_divergence();
}

void Gradients::compute(const Derivatives& derivatives, Worker& worker) {
  static_assert(sizeof(GradientPair) == sizeof(GradientSum));
  const ScoredRows& rows = derivatives.rows;
  are_rounded_ = false;

  // The first pass finds the totals that set the units. It leaves the pairs, still as doubles, in
  // the memory that their fixed-point form will take.
  auto* pairs = reinterpret_cast<GradientPair*>(full_.reserve(rows.count));
  std::vector<Magnitudes> parts(derivatives.chunks());
  derivatives.for_each_chunk(worker, [&](Worker&, size_t chunk, RowRange range) {
    parts[chunk] =
        Magnitudes::of({pairs + range.begin, derivatives.write(range, pairs + range.begin).size});
  });
  magnitudes = {{0x1p-400, 0x1p-400}, {}};
  for (const Magnitudes& part : rows.shard->all_gather(std::move(parts))) magnitudes.add(part);
  magnitudes.check();
  layout = GradientSum::Layout(rows.count + rows.shard->rows_elsewhere());
  gradient_unit = std::ldexp(1, exponent_above(magnitudes.total.gradient) - layout.gradient_bits());
  hessian_unit = std::ldexp(1, exponent_above(magnitudes.total.hessian) - layout.hessian_bits());

  derivatives.for_each_chunk(worker, [&](Worker&, size_t, RowRange range) {
    const double gradient_scale = -1 / gradient_unit, hessian_scale = 1 / hessian_unit;
    const GradientSum::Layout packing = layout;
    const Span<const u32> own = derivatives.drawn_in(range);
    GradientPair* out = pairs;
    // A row's place is at or after that of its pair, so going backwards overwrites none too soon.
    for (size_t i = own.size; i-- > 0;) {
      const GradientPair pair = out[range.begin + i];
      const i64 hessian = std::max<i64>(1, static_cast<i64>(pair.hessian * hessian_scale + 0.5));
      store(out + own[i],
            packing.pack(static_cast<i64>(pair.gradient * gradient_scale), hessian, 1));
    }
  });
}

GradientSum Gradients::sum(Span<const u32> some) const {
  const RowSums sums = rows();
  GradientSum total{};
  for (const u32 row : some) total += sums[row];
  return total;
}

}  // namespace vectorforge
