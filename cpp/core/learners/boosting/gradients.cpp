#include "gradients.hpp"

namespace vectorforge {

void Gradients::compute(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                        size_t output, Worker& worker) {
  static_assert(sizeof(GradientPair) == sizeof(Sums));
  const size_t count = rows.count;
  const auto for_each_chunk = [&](auto body) {
    worker.pool.for_each(worker, divide_up(count, kChunkRows), [&](Worker& helper, size_t chunk) {
      body(chunk, chunk * kChunkRows, std::min(count, (chunk + 1) * kChunkRows));
      helper.tick(kChunkRows);
    });
  };
  // The slopes wait where their fixed-point form will be.
  Sums* sums = sums_.reserve(count);
  std::vector<GradientPair> totals(divide_up(count, kChunkRows));
  for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
    GradientPair slopes[kChunkRows], total{};
    objective.slopes(rows, weights, output, begin, end, slopes);
    for (const GradientPair& slope : Span<GradientPair>{slopes, end - begin}) {
      total.pull += std::fabs(slope.pull), total.curvature += slope.curvature;
    }
    std::memcpy(sums + begin, slopes, (end - begin) * sizeof(GradientPair));
    totals[chunk] = total;
  });

  GradientPair total{0x1p-400, 0x1p-400};
  for (const GradientPair& part : totals) {
    total.pull += part.pull, total.curvature += part.curvature;
  }
  if (!(total.pull < 0x1p400 && total.curvature < 0x1p400)) {
    throw InputError("the fit has diverged; lower learning_rate");
  }
  const int bits = count_bits = bit_width(count);
  pull_unit = std::ldexp(1, exponent_above(total.pull) - 61);
  curvature_unit = std::ldexp(1, exponent_above(total.curvature) - (61 - bits));
  const double pull_scale = 1 / pull_unit, curvature_scale = 1 / curvature_unit;
  for_each_chunk([=](size_t, size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const GradientPair slope = bit_cast<GradientPair>(sums[row]);
      const i64 curvature =
          std::max<i64>(1, static_cast<i64>(slope.curvature * curvature_scale + 0.5));
      sums[row] = Sums{static_cast<i64>(slope.pull * pull_scale), curvature << bits | 1};
    }
  });
}

}  // namespace vectorforge
