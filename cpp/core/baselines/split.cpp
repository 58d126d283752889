#include "split.hpp"

#include "../support/text.hpp"

#include <numeric>
#include <random>
#include <utility>

namespace vectorforge {

namespace {

// Fills the Mersenne Twister's state as R does. The standard fixes the engine's output.
struct Seeding {
  using result_type = u32;
  u32 state;

  template <class Iterator>
  void generate(Iterator word, Iterator end) {
    for (int step = 0; step < 51; ++step) state = 69069 * state + 1;
    for (; word != end; ++word) *word = state = 69069 * state + 1;
  }
};

size_t draw_below(size_t bound, std::mt19937& engine) {
  const int bits = bit_width(bound - 1);
  for (;;) {
    u64 value = 0;
    for (int taken = 0; taken <= bits; taken += 16) value = value << 16 | engine() >> 16;
    value &= (u64{1} << bits) - 1;
    if (value < bound) return value;
  }
}

}  // namespace

RowSplit split_rows(size_t rows, const Record& arguments) {
  static const ParameterTable table{
      {"test_size", Parameter::number, kNone, strictly_between(0, 1),
       "The share of rows to test on."},
      {"seed", Parameter::number, kNone, between(-0x1p31, 0x1p32 - 1), "As for R's set.seed."},
  };
  Parameters parameters(table, arguments);
  const double test_size = parameters.number("test_size"), seed = parameters.number("seed");
  if (seed != std::floor(seed)) parameters.reject("seed", "a whole number");

  // 90 * (1 - 0.3) is a rounding error short of 63.
  const double size = static_cast<double>(rows), share = size * (1 - test_size) + size * 0x1p-50;
  if (rows < 2 || share < 1) {
    throw InputError("X has " + counted(rows, "row", "rows") + ", too few to split at test_size " +
                     format_number(test_size));
  }
  RowSplit split{std::vector<size_t>(rows), std::min(static_cast<size_t>(share), rows - 1)};

  Seeding seeding{static_cast<u32>(static_cast<i64>(seed))};
  std::mt19937 engine(seeding);
  std::vector<size_t> remaining(rows);
  std::iota(remaining.begin(), remaining.end(), size_t{0});
  for (size_t& row : split.order) {
    row = std::exchange(remaining[draw_below(remaining.size(), engine)], remaining.back());
    remaining.pop_back();
  }
  return split;
}

}  // namespace vectorforge
