// Rounding the gradients of a large table, and drawing its rows by their size. Each chunk of rows
// has its own random stream, so threads and shards do not change the result.
#include "gradients.hpp"

namespace vectorforge {

namespace {

// A typical row's derivatives are this many units, which lets a run have nearly ShortSum::kRows.
constexpr double kTypicalUnits = 256;
// The units are set, and then checked, on this many rows of each chunk.
constexpr size_t kProbedRows = 128;
// Rounding is refused if more than this share of those have a derivative of under a unit. They may
// be a group of a smaller scale or weight, which the search would then not see.
constexpr double kMostLost = 0.02;
// This part of a row's chance follows its gradient, and the rest its hessian.
constexpr double kPartByGradient = 0.7;

// The mean of the absolute derivatives in the probed rows.
GradientPair typical_sizes(const Derivatives& derivatives, Worker& worker) {
  struct Part {
    GradientPair total;
    size_t rows;
  };
  std::vector<Part> parts(derivatives.chunks());
  derivatives.for_each_chunk(worker, [&](Worker&, size_t chunk, RowRange range) {
    GradientPair pairs[kProbedRows];
    const size_t count =
        derivatives.write({range.begin, std::min(range.end, range.begin + kProbedRows)}, pairs)
            .size;
    parts[chunk] = {Magnitudes::of({pairs, count}).total, count};
  });
  Part all{};
  for (const Part& part : derivatives.rows.shard->all_gather(std::move(parts)))
    all.total.gradient += part.total.gradient, all.total.hessian += part.total.hessian,
        all.rows += part.rows;
  const double rows = static_cast<double>(std::max<size_t>(1, all.rows));
  return {all.total.gradient / rows, all.total.hessian / rows};
}

// How many of the rows have a derivative that matters, and that rounding would lose.
size_t count_lost(const GradientPair* pairs, Span<const u32> rows, const Weights& weights,
                  GradientPair typical, double negligible) {
  size_t lost = 0;
  for (size_t i = 0; i < rows.size; ++i) {
    const double least = negligible * weights[rows[i]];
    const auto is_lost = [&](double size, double usual) {
      return (size > least) & (size * kTypicalUnits < usual);
    };
    lost += static_cast<size_t>(is_lost(std::fabs(pairs[i].gradient), typical.gradient) |
                                is_lost(pairs[i].hessian, typical.hessian));
  }
  return lost;
}

// Equal derivatives round alike, so a node that has nothing to learn is still seen to be pure. The
// result has no meaning for a pair that is too large, which the caller finds out afterwards.
ShortSum round_pair(GradientPair pair, GradientPair scale) {
  const auto nearest = [](double value) {
    constexpr double kShifter = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
    return static_cast<i64>(bit_cast<u64>(value + kShifter) - bit_cast<u64>(kShifter));
  };
  return {nearest(pair.gradient * scale.gradient),
          nearest(std::max(1.0, pair.hessian * scale.hessian))};
}

// Keeps each row with the chance that `by_size` gives it, scales it up by that, and returns how
// many it kept. Their pairs move to the front, and `kept` gets the rows.
size_t draw_by_size(Span<GradientPair> pairs, const u32* rows, GradientPair by_size, Random random,
                    u32* kept) {
  constexpr double kSteps = 65536;
  i32 chances[kChunkRows + 3];
  for (size_t i = 0; i < pairs.size; ++i) {
    const double steps =
        (std::fabs(pairs[i].gradient) * by_size.gradient + pairs[i].hessian * by_size.hessian) *
        kSteps;
    chances[i] = static_cast<i32>(steps < kSteps ? steps : kSteps);
  }
  std::fill_n(chances + pairs.size, 3, 0);
  std::uint16_t places[kChunkRows + 1];
  size_t count = 0;
  for (size_t first = 0; first < pairs.size; first += 4) {
    u64 bits = random.next();
#pragma GCC unroll 4
    for (size_t i = first; i < first + 4; ++i, bits >>= 16)
      places[count] = static_cast<std::uint16_t>(i),
      count += static_cast<i32>(bits & 0xffff) < chances[i];
  }
  for (size_t k = 0; k < count; ++k) {
    const size_t i = places[k];
    const double scale = kSteps / chances[i];
    pairs[k] = {pairs[i].gradient * scale, pairs[i].hessian * scale}, kept[k] = rows[i];
  }
  return count;
}

}  // namespace

bool Gradients::round(const Derivatives& derivatives, const Rounding& rounding, Sample& sample,
                      Worker& worker) {
  const GradientPair mean = typical_sizes(derivatives, worker);
  for (const double size : {mean.gradient, mean.hessian}) {
    if (!(size > 0x1p-300 && size < 0x1p300)) return false;
  }
  const ScoredRows& rows = derivatives.rows;
  const size_t all_rows = rows.count + rows.shard->rows_elsewhere();
  layout = GradientSum::Layout(all_rows);
  // Past 130 million rows, the sum of all hessians has room for fewer units of each.
  const double hessian_room = layout.hessian_room(),
               most_hessian = hessian_room / 2 / static_cast<double>(all_rows);
  const GradientPair unit{
      mean.gradient / rounding.share / kTypicalUnits,
      mean.hessian / rounding.share / std::min(kTypicalUnits, most_hessian / rounding.share)};
  const GradientPair by_size{rounding.share * kPartByGradient / mean.gradient,
                             rounding.share * (1 - kPartByGradient) / mean.hessian};

  struct Part {
    Magnitudes all, drawn;
    size_t count, probed, lost;
  };
  std::vector<Part> parts(derivatives.chunks());
  ShortSum* out = rounded_.reserve(rows.count);
  const bool thins = rounding.share < 1;
  u32* drawn = drawn_.reserve(thins ? rows.count : 0);
  if (!thins) sample.rows.resize(derivatives.drawn.size);
  derivatives.for_each_chunk(worker, [&](Worker&, size_t chunk, RowRange range) {
    GradientPair pairs[kChunkRows];
    const Span<const u32> own = derivatives.write(range, pairs);
    const Magnitudes all = Magnitudes::of({pairs, own.size});
    const Span<const u32> probed = own.first(std::min(own.size, kProbedRows));
    const size_t lost = count_lost(pairs, probed, derivatives.weights, mean, rounding.negligible);
    const Random random = rounding.random.derive(Purpose::sampling, rounding.first_chunk + chunk);
    const GradientPair scale{-1 / unit.gradient, 1 / unit.hessian};
    u32* kept =
        thins ? drawn + range.begin : sample.rows.data() + (own.data - derivatives.drawn.data);
    const size_t count =
        thins ? draw_by_size({pairs, own.size}, own.data, by_size, random, kept) : own.size;
    if (!thins) std::copy(own.begin(), own.end(), kept);
    for (size_t k = 0; k < count; ++k) out[kept[k]] = round_pair(pairs[k], scale);
    parts[chunk] = {all, thins ? Magnitudes::of({pairs, count}) : all, count, probed.size, lost};
  });

  Part whole{};
  for (const Part& part : rows.shard->all_gather(parts))
    whole.all.add(part.all), whole.drawn.add(part.drawn), whole.count += part.count,
        whole.probed += part.probed, whole.lost += part.lost;
  whole.all.check();
  const double largest =
      whole.drawn.greatest.gradient / unit.gradient + whole.drawn.greatest.hessian / unit.hessian;
  const double hessians = whole.drawn.total.hessian / unit.hessian + static_cast<double>(all_rows);
  if (largest > ShortSum::kRoom / 2 || hessians >= hessian_room || whole.count == 0 ||
      static_cast<double>(whole.lost) > kMostLost * static_cast<double>(whole.probed))
    return false;
  are_rounded_ = true, magnitudes = whole.all, gradient_unit = unit.gradient,
  hessian_unit = unit.hessian;
  if (thins) sample.rows.clear();
  for (size_t chunk = 0; thins && chunk < parts.size(); ++chunk)
    sample.rows.insert(sample.rows.end(), drawn + chunk * kChunkRows,
                       drawn + chunk * kChunkRows + parts[chunk].count);
  sample.rows_elsewhere = whole.count - sample.rows.size();
  return true;
}

}  // namespace vectorforge
