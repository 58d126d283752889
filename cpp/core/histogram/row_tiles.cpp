#include "row_tiles.hpp"

#include <array>

namespace vectorforge {

namespace {

constexpr size_t kTileWidth = 20;
// The short sums of two lanes lie this far apart, which spreads them over the cache.
constexpr size_t kLaneStride = 256 + 8;
// The memory of a row is fetched this many rows before it is needed.
constexpr size_t kAhead = 96;
// A lane has at most one cell for this many rows of the table, so that unfolding it costs little.
constexpr size_t kRowsPerCell = 32;

template <size_t Width, class Sum>
void prefetch_row(const u8* cells, const Sum* sums, size_t row) {
  __builtin_prefetch(cells + row * Width, 0, 2), __builtin_prefetch(sums + row, 0, 2);
  if (Width & (Width - 1)) __builtin_prefetch(cells + row * Width + Width - 1, 0, 2);
}

template <size_t Width>
void add_full(const u8* cells, const GradientSum* sums, Span<const u32> rows,
              GradientSum* const* starts) {
  GradientSum* lanes[Width];
  std::copy_n(starts, Width, lanes);
  for (size_t i = 0; i < rows.size; ++i) {
    if (i + kAhead < rows.size) prefetch_row<Width>(cells, sums, rows[i + kAhead]);
    const u8* bins = cells + size_t{rows[i]} * Width;
    const GradientSum term = sums[rows[i]];
#pragma GCC unroll 20
    for (size_t j = 0; j < Width; ++j) lanes[j][bins[j]] += term;
  }
}

// Adds as many of the rows as one run has room for, and returns their number.
template <size_t Width>
size_t add_short(const u8* cells, const ShortSum* sums, Span<const u32> rows, ShortSum* run) {
  const size_t count = std::min(rows.size, ShortSum::kRows - 1);
  for (size_t i = 0; i < std::min(count, kAhead); ++i) prefetch_row<Width>(cells, sums, rows[i]);
  i64 room = ShortSum::kRoom;
  for (size_t i = 0; i < count; ++i) {
    if (i + kAhead < rows.size) prefetch_row<Width>(cells, sums, rows[i + kAhead]);
    const u8* bins = cells + size_t{rows[i]} * Width;
    const ShortSum term = sums[rows[i]];
    if ((room -= term.size()) <= 0) return i;
#pragma GCC unroll 20
    for (size_t j = 0; j < Width; ++j) run[j * kLaneStride + bins[j]] += term;
  }
  return count;
}

template <size_t... Less>
constexpr auto make_adders(std::index_sequence<Less...>) {
  return std::array{std::pair{&add_full<Less + 1>, &add_short<Less + 1>}...};
}
constexpr auto kAdders = make_adders(std::make_index_sequence<kTileWidth>());

}  // namespace

RowTiles::RowTiles(const BinnedTable& table, size_t features, size_t rows, ThreadPool& pool)
    : table_(table), rows_(rows), size_(table.histogram_size()), runs_(pool.size()) {
  plan_lanes(features);
  const size_t count = lanes_.size(), tiles = divide_up(count, kTileWidth);
  bytes_.reserve(count * rows_);
  for (size_t t = 0; t < tiles; ++t) {
    const size_t first = count * t / tiles;
    tiles_.push_back({first, count * (t + 1) / tiles - first, bytes_.data() + first * rows_});
  }
  fill_tiles(pool);
}

// Each feature, from the most bins to the fewest, joins the fullest lane that has room for it.
void RowTiles::plan_lanes(size_t features) {
  const size_t most_cells = std::min<size_t>(256, rows_ / kRowsPerCell);
  std::vector<Digit> digits;
  for (u32 j = 0; j < features; ++j) {
    const size_t bins = table_.bins(j);
    if (bins == 0) continue;
    const size_t least = bins > 1 && !table_.has_missing(j);
    digits.push_back({j, least, bins - least});
  }
  std::stable_sort(digits.begin(), digits.end(),
                   [](const Digit& a, const Digit& b) { return a.count > b.count; });
  std::vector<std::vector<size_t>> by_cells(257);
  for (const Digit& digit : digits) {
    size_t cells = most_cells / digit.count;
    while (cells > 0 && by_cells[cells].empty()) --cells;
    const size_t lane = cells ? by_cells[cells].back() : lanes_.size();
    cells ? by_cells[cells].pop_back() : lanes_.push_back({{}, 1});
    lanes_[lane].digits.push_back(digit);
    by_cells[lanes_[lane].cells *= digit.count].push_back(lane);
  }
  for (Lane& lane : lanes_) {
    if (lane.digits.size() > 1) {
      lane.offset = std::exchange(size_, size_ + lane.cells);
    } else {
      Digit& only = lane.digits[0];
      lane.offset = table_.offset(only.feature), lane.cells = table_.bins(only.feature),
      only.least = 0;
    }
  }
}

void RowTiles::fill_tiles(ThreadPool& pool) {
  constexpr size_t kStep = 1024;
  const size_t stretches = divide_up(rows_, kStep);
  pool.for_each(pool.caller(), tiles_.size() * stretches, [&](Worker& worker, size_t job) {
    const Tile& tile = tiles_[job / stretches];
    const size_t width = tile.width, first = job % stretches * kStep,
                 count = std::min(kStep, rows_ - first);
    for (size_t j = 0; j < width; ++j) {
      u8 cells[kStep] = {};
      size_t place = 1;
      for (const Digit& digit : lanes_[tile.first + j].digits) {
        const u8* bins = table_.column(digit.feature) + first;
        const u8 least = static_cast<u8>(digit.least), times = static_cast<u8>(place);
        for (size_t i = 0; i < count; ++i)
          cells[i] = static_cast<u8>(cells[i] + (bins[i] - least) * times);
        place *= digit.count;
      }
      u8* to = bytes_.data() + tile.first * rows_ + first * width + j;
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) to[i * width] = cells[i];
    }
    worker.tick(width * count);
  });
}

void RowTiles::sum_tile(size_t index, Span<const u32> rows, RowSums sums, GradientSum* histogram,
                        Worker& worker) const {
  const Tile& tile = tiles_[index];
  const Lane* lanes = &lanes_[tile.first];
  const auto [full_adder, short_adder] = kAdders[tile.width - 1];
  GradientSum* starts[kTileWidth];
  for (size_t j = 0; j < tile.width; ++j)
    std::fill_n(starts[j] = histogram + lanes[j].offset, lanes[j].cells, GradientSum{});
  std::vector<ShortSum>& run = runs_[worker.index];
  if (sums.rounded) run.resize(kTileWidth * kLaneStride, ShortSum{});
  for (size_t added; rows.size > 0; rows = rows.after(added), worker.tick(added * tile.width)) {
    if (sums.full) {
      full_adder(tile.cells, sums.full, rows.first(added = std::min(rows.size, ShortSum::kRows)),
                 starts);
      continue;
    }
    added = short_adder(tile.cells, sums.rounded, rows, run.data());
    for (size_t j = 0; j < tile.width; ++j) {
      ShortSum* own = &run[j * kLaneStride];
      ShortSum::add_to(starts[j], {own, lanes[j].cells}, sums.layout);
      std::fill_n(own, lanes[j].cells, ShortSum{});
    }
  }
}

// Summing over the least digit leaves the joint sums of the others.
void RowTiles::unfold(GradientSum* histogram) const {
  for (const Lane& lane : lanes_) {
    if (lane.digits.size() == 1) continue;
    GradientSum* joint = histogram + lane.offset;
    size_t cells = lane.cells;
    for (const Digit& digit : lane.digits) {
      GradientSum* own = histogram + table_.offset(digit.feature);
      std::fill_n(own, digit.least + digit.count, GradientSum{});
      own += digit.least, cells /= digit.count;
      for (size_t rest = 0; rest < cells; ++rest) {
        GradientSum total{};
        for (size_t bin = 0; bin < digit.count; ++bin) {
          const GradientSum sum = joint[rest * digit.count + bin];
          own[bin] += sum, total += sum;
        }
        joint[rest] = total;
      }
    }
  }
}

}  // namespace vectorforge
