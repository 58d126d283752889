// Rounding the gradients of a large table, and drawing its rows by their size. The random numbers
// are keyed by a row's place in the table, so threads and shards do not change the result.
#include "gradients.hpp"

namespace vectorforge {

namespace {

// A typical row's derivatives are this many units, which lets a run have nearly ShortSum::kRows.
constexpr double kTypicalUnits = 256;
// The units are set by this many rows of each chunk.
constexpr size_t kProbedRows = 128;
// If the geometric mean of the derivatives is this many binary places below their mean, most rows
// would be rounded to nothing.
constexpr double kWidestSpread = 6;
// This part of a row's chance follows its gradient, and the rest its hessian.
constexpr double kPartByGradient = 0.7;

// Sums over some rows.
struct Probe {
  double rows = 0;
  GradientPair total{}, exponents{};

  void add(const Probe& other) {
    rows += other.rows;
    total.gradient += other.total.gradient, total.hessian += other.total.hessian;
    exponents.gradient += other.exponents.gradient, exponents.hessian += other.exponents.hessian;
  }
  GradientPair mean() const { return {total.gradient / rows, total.hessian / rows}; }
  bool suits_rounding() const {
    const auto suits = [&](double average, double exponent_sum) {
      return average > 0x1p-300 && average < 0x1p300 &&
             exponent_above(average) - exponent_sum / rows < kWidestSpread;
    };
    return suits(mean().gradient, exponents.gradient) && suits(mean().hessian, exponents.hessian);
  }
};

// Derivatives below `negligible` count as that large, since losing them does no harm.
Probe probe(const Derivatives& derivatives, double negligible, Worker& worker) {
  std::vector<Probe> parts(derivatives.chunks());
  derivatives.for_each_chunk(worker, [&](Worker&, size_t chunk, RowRange range) {
    GradientPair pairs[kProbedRows];
    range.end = std::min(range.end, range.begin + kProbedRows);
    const size_t count = derivatives.write(range, pairs).size;
    const auto exponent = [&](double size) {
      return static_cast<double>(exponent_above(std::max(size, negligible)));
    };
    Probe own;
    for (size_t i = 0; i < count; ++i) {
      const double size = std::fabs(pairs[i].gradient), hessian = pairs[i].hessian;
      own.add({1, {size, hessian}, {exponent(size), exponent(hessian)}});
    }
    parts[chunk] = own;
  });
  Probe all;
  for (const Probe& part : derivatives.rows.shard->all_gather(std::move(parts))) all.add(part);
  return all;
}

// Rounds a gradient up or down at random, so that its sums have no bias. The chances of successive
// rows step round a circle by the golden ratio, which spreads them more evenly than chance would.
class Rounder {
 public:
  Rounder(GradientPair unit, u64 start)
      : gradient_scale_(-1 / unit.gradient), hessian_scale_(1 / unit.hessian), start_(start) {}

  // The result has no meaning for a pair that is too large, which the caller finds out afterwards.
  ShortSum operator()(GradientPair pair, size_t row) const {
    const u64 chance = (start_ + row * 0x9e3779b97f4a7c15) >> (64 - kFractionBits);
    const i64 gradient = fixed_point(pair.gradient * gradient_scale_, chance);
    return {gradient, std::max<i64>(1, fixed_point(pair.hessian * hessian_scale_,
                                                   u64{1} << (kFractionBits - 1)))};
  }

 private:
  static constexpr int kFractionBits = 16;

  // The whole part of the value plus a fraction. Adding kShifter leaves the value in the low bits.
  static i64 fixed_point(double value, u64 fraction) {
    constexpr double kShifter = 0x1.8p36;
    return static_cast<i64>(bit_cast<u64>(value + kShifter) - bit_cast<u64>(kShifter) + fraction) >>
           kFractionBits;
  }

  const double gradient_scale_, hessian_scale_;
  const u64 start_;
};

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
  const Probe probed = probe(derivatives, rounding.least_hessian, worker);
  if (!probed.suits_rounding()) return false;
  const ScoredRows& rows = derivatives.rows;
  const size_t all_rows = rows.count + rows.shard->rows_elsewhere();
  layout = GradientSum::Layout(all_rows);
  // Past 130 million rows, the sum of all hessians has room for fewer units of each.
  const double hessian_room = std::ldexp(1, 63 - layout.hessian_shift()),
               most_hessian = hessian_room / 2 / static_cast<double>(all_rows);
  const GradientPair mean = probed.mean(),
                     unit{mean.gradient / rounding.share / kTypicalUnits,
                          mean.hessian / rounding.share /
                              std::min(kTypicalUnits, most_hessian / rounding.share)};
  const GradientPair by_size{rounding.share * kPartByGradient / mean.gradient,
                             rounding.share * (1 - kPartByGradient) / mean.hessian};

  struct Part {
    Magnitudes all, drawn;
    size_t count;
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
    Random random = rounding.random.derive(Purpose::sampling, rounding.first_chunk + chunk);
    const Rounder rounder(unit, random.next());
    u32* kept =
        thins ? drawn + range.begin : sample.rows.data() + (own.data - derivatives.drawn.data);
    const size_t count =
        thins ? draw_by_size({pairs, own.size}, own.data, by_size, random, kept) : own.size;
    if (!thins) std::copy(own.begin(), own.end(), kept);
    for (size_t k = 0; k < count; ++k) out[kept[k]] = rounder(pairs[k], k);
    parts[chunk] = {all, thins ? Magnitudes::of({pairs, count}) : all, count};
  });

  Part whole{};
  for (const Part& part : rows.shard->all_gather(parts))
    whole.all.add(part.all), whole.drawn.add(part.drawn), whole.count += part.count;
  whole.all.check();
  const double largest =
      whole.drawn.greatest.gradient / unit.gradient + whole.drawn.greatest.hessian / unit.hessian;
  const double hessians = whole.drawn.total.hessian / unit.hessian + static_cast<double>(all_rows);
  if (largest > ShortSum::kRoom / 2 || hessians >= hessian_room || whole.count == 0) return false;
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
