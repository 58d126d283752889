#include "moments.hpp"

#include "../support/arithmetic.hpp"
#include "../support/kernels/vector.hpp"

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 128, kPartRows = 64 * kBlockRows;

// The mean is kept as an offset from one of the values, so a large common part costs no precision.
struct Sums {
  double count = 0, origin = 0, offset = 0, squares = 0;
  double lowest = kInfinity, highest = -kInfinity;

  void add(const Sums& other) {
    if (other.count == 0) return;
    if (count == 0) origin = other.origin;
    const double gap = (other.origin - origin) + (other.offset - offset);
    const double share = other.count / (count + other.count);
    squares += other.squares + gap * gap * count * share;
    offset += gap * share;
    count += other.count;
    lowest = std::min(lowest, other.lowest), highest = std::max(highest, other.highest);
  }
};

// Pads the values with copies of the first, which add nothing to sums of offsets from it.
Sums sum_block(double* values, size_t count) {
  using Pair = Vector<double, 2>;
  if (count == 0) return {};
  const double origin = values[0];
  std::fill_n(values + count, 3, origin);
  Pair sum[2] = {}, squares[2] = {}, low[2] = {origin - Pair{}, origin - Pair{}};
  Pair high[2] = {low[0], low[0]};
  for (size_t i = 0; i < count; i += 4) {
#pragma GCC unroll 2
    for (size_t h = 0; h < 2; ++h) {
      const Pair pair = load<Pair>(values + i + 2 * h), gap = pair - origin;
      sum[h] += gap, squares[h] += gap * gap;
      low[h] = lesser(low[h], pair), high[h] = greater(high[h], pair);
    }
  }
  const Pair sums = sum[0] + sum[1], all_squares = squares[0] + squares[1];
  const Pair lows = lesser(low[0], low[1]), highs = greater(high[0], high[1]);
  const double size = static_cast<double>(count), total = sums[0] + sums[1];
  // The origin is one of at most 128 values, so the subtraction cancels at most 7 bits.
  return {size,
          origin,
          total / size,
          all_squares[0] + all_squares[1] - total * (total / size),
          std::min(lows[0], lows[1]),
          std::max(highs[0], highs[1])};
}

Sums sum_rows(const Column& column, size_t first, size_t count, int exponent) {
  double values[kBlockRows + 3];
  column.read(first, count, values);
  if (exponent != 0) std::transform(values, values + count, values, PowerOfTwo(-exponent));
  const Sums sums = sum_block(values, count);
  if (!std::isnan(sums.offset)) return sums;
  const double* end = std::remove_if(values, values + count, [](double x) { return x != x; });
  return sum_block(values, static_cast<size_t>(end - values));
}

// Reading a block of a C-ordered matrix column by column stalls on the first column and leaves the
// memory idle for the rest. So each column in turn fetches its share of the next block of rows.
void prefetch_rows(const Table& table, size_t first, size_t count, size_t turn) {
  const Column& column = table.columns.front();
  const size_t bytes = count * sizeof(double);
  if (column.stride != static_cast<std::ptrdiff_t>(table.columns.size() * sizeof(double))) return;
  for (size_t i = 0; i < bytes; i += 64) {
    __builtin_prefetch(column.address(first) + turn * bytes + i);
  }
}

Moments finish(const Column& column, size_t rows, Sums sums) {
  Moments moments{sums.count, 0, 0, sums.lowest + 0.0, sums.highest + 0.0};
  const double largest = std::max(std::abs(sums.lowest), std::abs(sums.highest));
  if (!std::isfinite(largest)) return moments;
  int exponent = 0;
  if (largest > 1e100 || (largest > 0 && largest < 1e-100)) {  // squares would leave the range
    exponent = exponent_above(largest), sums = {};
    for (size_t row = 0; row < rows; row += kBlockRows) {
      sums.add(sum_rows(column, row, std::min(kBlockRows, rows - row), exponent));
    }
  }
  const PowerOfTwo restore(exponent);
  moments.mean = restore(sums.origin + sums.offset);
  if (sums.squares > 0) moments.sd = restore(std::sqrt(sums.squares / (sums.count - 1)));
  return moments;
}

}  // namespace

std::vector<Moments> column_moments(const Table& table, const Runtime& runtime) {
  const size_t width = table.columns.size(), parts = divide_up(table.rows, kPartRows);
  std::vector<Sums> sums(parts * width);
  ThreadPool pool(runtime, table.rows * width);
  pool.for_each(pool.caller(), parts, [&](Worker& worker, size_t part) {
    const size_t end = std::min(table.rows, (part + 1) * kPartRows);
    for (size_t row = part * kPartRows; row < end; row += kBlockRows) {
      const size_t count = std::min(kBlockRows, end - row);
      for (size_t j = 0; j < width; ++j) {
        prefetch_rows(table, row + count, std::min(kBlockRows, end - row - count), j);
        sums[part * width + j].add(sum_rows(table.columns[j], row, count, 0));
      }
      worker.tick(count * width);
    }
  });
  std::vector<Moments> moments;
  for (size_t j = 0; j < width; ++j) {
    Sums total;
    for (size_t part = 0; part < parts; ++part) total.add(sums[part * width + j]);
    moments.push_back(finish(table.columns[j], table.rows, total));
  }
  return moments;
}

}  // namespace vectorforge
