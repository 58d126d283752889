#include "gradients.hpp"

namespace vectorforge {

void reject_divergence() { throw InputError("the fit has diverged; lower learning_rate"); }

void Gradients::compute(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                        size_t output, Worker& worker) {
  static_assert(sizeof(GradientPair) == sizeof(GradientSum));
  const size_t count = rows.count;
  const auto for_each_chunk = [&](auto body) {
    worker.pool.for_each(worker, divide_up(count, kChunkRows), [&](Worker& helper, size_t chunk) {
      body(chunk, RowRange{chunk * kChunkRows, std::min(count, (chunk + 1) * kChunkRows)});
      helper.tick(kChunkRows);
    });
  };

  // The first pass finds the totals that set the units. It leaves the pairs, still as doubles, in
  // the memory that their fixed-point form will take.
  GradientSum* sums = sums_.reserve(count);
  std::vector<GradientPair> totals(divide_up(count, kChunkRows));
  for_each_chunk([&](size_t chunk, RowRange range) {
    GradientPair pairs[kChunkRows], total{};
    const size_t size = range.end - range.begin;
    objective.gradients(rows, output, range, pairs);
    for (size_t i = 0; !weights.values.empty() && i < size; ++i) {
      // A row of weight zero may have any gradient, even NaN. Such rows come at random, so a mask
      // clears them faster than a branch would.
      const double weight = weights.values[range.begin + i];
      const u64 mask = 0 - u64{weight > 0};
      for (double* term : {&pairs[i].gradient, &pairs[i].hessian})
        *term = bit_cast<double>(bit_cast<u64>(*term * weight) & mask);
    }
    for (const GradientPair& pair : Span<GradientPair>{pairs, size}) {
      total.gradient += std::fabs(pair.gradient), total.hessian += pair.hessian;
    }
    std::memcpy(static_cast<void*>(sums + range.begin), pairs, size * sizeof(GradientPair));
    totals[chunk] = total;
  });

  GradientPair total{0x1p-400, 0x1p-400};
  for (const GradientPair& part : rows.shard->all_gather(std::move(totals))) {
    total.gradient += part.gradient, total.hessian += part.hessian;
  }
  if (!(total.gradient < 0x1p400 && total.hessian < 0x1p400)) reject_divergence();
  layout = GradientSum::Layout(count + rows.shard->rows_elsewhere());
  gradient_unit = std::ldexp(1, exponent_above(total.gradient) - layout.gradient_bits());
  hessian_unit = std::ldexp(1, exponent_above(total.hessian) - layout.hessian_bits());

  const double gradient_scale = -1 / gradient_unit, hessian_scale = 1 / hessian_unit;
  for_each_chunk([=, packing = layout](size_t, RowRange range) {
    for (size_t row = range.begin; row < range.end; ++row) {
      const GradientPair pair = bit_cast<GradientPair>(sums[row]);
      const i64 hessian = std::max<i64>(1, static_cast<i64>(pair.hessian * hessian_scale + 0.5));
      sums[row] = packing.pack(static_cast<i64>(pair.gradient * gradient_scale), hessian, 1);
    }
  });
}

}  // namespace vectorforge
