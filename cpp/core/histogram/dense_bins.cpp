// The bins of a dense table. They are stored twice: by column for partitioning rows, and by row for
// building histograms, where one cache line then serves all features of a row.
#include "../data/column_encoder.hpp"
#include "bins.hpp"

namespace vectorforge {

namespace {

// A tile is up to this many features, stored row by row.
constexpr size_t kTileWidth = 32;
// A block is those features of a tile that one loop adds to. A row's bins in it fit in one word.
constexpr size_t kBlockWidth = 8;
// A stretch of rows is copied side by side, so that each block's loop reads few cache lines besides
// its own part of the histogram.
constexpr size_t kStretchRows = 1024;
// Below this many values, a histogram is done before a second thread could join in.
constexpr size_t kMinValuesToShare = 32768;

// The memory that a loop prefetches for the next stretch of rows, while it adds its own.
struct Lookahead {
  const char* data;
  size_t stride;
  const u32* rows;
};

template <size_t Width, bool kLooksAhead>
void add_block(const u64* words, const GradientSum* terms, size_t count, GradientSum* const* starts,
               Lookahead next) {
  GradientSum* histograms[Width];
  std::copy_n(starts, Width, histograms);
  for (size_t i = 0; i < count; ++i) {
    if (kLooksAhead) __builtin_prefetch(next.data + next.rows[i] * next.stride, 0, 2);
    const GradientSum term = terms[i];
    const u64 bins = words[i];
#pragma GCC unroll 8
    for (size_t j = 0; j < Width; ++j) histograms[j][bins >> 8 * j & 0xff] += term;
  }
}

// The rows of a stretch: their gradients, and their bins in each block.
struct Stretch {
  GradientSum terms[kStretchRows];
  u64 words[kTileWidth / kBlockWidth][kStretchRows + 8];  // padded, to spread them over the cache

  template <size_t Blocks>
  void copy(const u8* cells, size_t width, const size_t* starts, Span<const u32> rows,
            const GradientSum* sums) {
    constexpr size_t kAhead = 16;
    size_t offsets[Blocks];
    std::copy_n(starts, Blocks, offsets);
    for (size_t i = 0; i < rows.size; ++i) {
      const size_t row = rows[i], ahead = rows[std::min(i + kAhead, rows.size - 1)];
      __builtin_prefetch(sums + ahead), __builtin_prefetch(cells + ahead * width);
      terms[i] = sums[row];
#pragma GCC unroll 4
      for (size_t b = 0; b < Blocks; ++b)
        std::memcpy(&words[b][i], cells + row * width + offsets[b], sizeof(u64));
    }
  }
};

template <bool kLooksAhead>
constexpr decltype(&add_block<1, true>) kAdders[] = {
    add_block<1, kLooksAhead>, add_block<2, kLooksAhead>, add_block<3, kLooksAhead>,
    add_block<4, kLooksAhead>, add_block<5, kLooksAhead>, add_block<6, kLooksAhead>,
    add_block<7, kLooksAhead>, add_block<8, kLooksAhead>};

class DenseBins : public BinnedTable {
 public:
  DenseBins(const TrainingSet& data, const Weights& weights, size_t max_bins,
            const std::vector<BinnedColumn>* binned, ThreadPool& pool)
      : BinnedTable(data.features()), rows_(data.table.rows), stretches_(pool.size()) {
    std::vector<u32> unbinned;
    for (u32 j = 0; j < data.features(); ++j) {
      const size_t levels = data.is_categorical(j) ? data.schema.features[j].levels.size() : 0;
      if (data.has_many_categories(j) || levels > kMaxBins) continue;
      binned_.push_back(j);
      binned && (*binned)[j].count ? adopt(j, (*binned)[j]) : unbinned.push_back(j);
    }
    bin_columns(data, unbinned, weights, max_bins, pool);
    place_features();
    plan_tiles();
    fill_tiles(pool);
  }

  void sum_rows(Span<const u32> rows, const Gradients& gradients, Histogram& histogram,
                Histogram* subtract_from, Buffer<GradientSum>& spare,
                Worker& worker) const override {
    ThreadPool& pool = worker.pool;
    const size_t size = histogram_size(), values = rows.size * binned_.size();
    const bool shares = values >= kMinValuesToShare && pool.has_idle();
    // Threads share the tiles if there are many, and else the rows, with a histogram each.
    const size_t parts = shares && tiles_.size() < 4 * pool.size()
                             ? std::clamp<size_t>(values / (8 * size), 1, pool.size())
                             : 1;
    GradientSum *own = histogram.sums.reserve(size), *others = spare.reserve((parts - 1) * size);
    const auto fill = [&](Worker& helper, size_t job) {
      const size_t part = job % parts, first = rows.size * part / parts,
                   last = rows.size * (part + 1) / parts;
      add_tile(tiles_[job / parts], rows.first(last).after(first), gradients.rows(),
               part ? others + (part - 1) * size : own, helper);
    };
    if (shares) pool.for_each(worker, parts * tiles_.size(), fill);
    for (size_t tile = 0; !shares && tile < tiles_.size(); ++tile) fill(worker, tile);
    for (size_t part = 1; part < parts; ++part) {
      for (size_t bin = 0; bin < size; ++bin) own[bin] += others[(part - 1) * size + bin];
    }
    GradientSum* parent = subtract_from ? subtract_from->sums.data() : nullptr;
    for (size_t bin = 0; parent && bin < size; ++bin) parent[bin] -= own[bin];
  }

 private:
  struct Tile {
    size_t first, width;               // among the binned features
    std::vector<size_t> block_starts;  // within the tile, and then its width
    const u8* cells;
  };

  // One column is ranked at a time, so the ranks of the whole table never take memory.
  void bin_columns(const TrainingSet& data, const std::vector<u32>& features,
                   const Weights& weights, size_t max_bins, ThreadPool& pool) {
    by_column_.reserve(features.size() * rows_);
    std::vector<EncoderScratch> scratch(pool.size());
    std::vector<Buffer<u32>> all_ranks(pool.size());
    std::vector<std::vector<u32>> all_counts(pool.size());
    pool.for_each(pool.caller(), features.size(), [&](Worker& worker, size_t k) {
      const size_t feature = features[k], rows = rows_;
      const Column& column = data.table.columns[feature];
      u32* ranks = all_ranks[worker.index].reserve(rows);
      const u32 highest = rank_column(column, rows, ranks, scratch[worker.index], worker);
      u8* out = by_column_.data() + k * rows;
      columns_[feature] = out;
      if (data.is_categorical(feature)) {
        std::transform(ranks, ranks + rows, out, [](u32 rank) { return static_cast<u8>(rank); });
        return set_bins(feature, data.schema.features[feature].levels.size() + 1);
      }
      std::vector<u32>& counts = all_counts[worker.index];
      counts.assign(size_t{highest} + 1, 0);
      for (size_t row = 0; row < rows; ++row) counts[ranks[row]] += weights[row] > 0;
      const std::vector<u8> bin_of = bin_numbers(
          feature, counts, max_bins, {ranks, rows}, [&](size_t row) { return column.at(row); },
          data.schema.features[feature].kind == Kind::ordered);
      std::transform(ranks, ranks + rows, out,
                     [bin = bin_of.data()](u32 rank) { return bin[rank]; });
      worker.tick(rows);
    });
  }

  void plan_tiles() {
    const size_t count = binned_.size(), tiles = divide_up(count, kTileWidth);
    // Copying the last row's last block reads a little past it.
    std::fill_n(by_row_.reserve(count * rows_ + kBlockWidth) + count * rows_, kBlockWidth, u8{0});
    for (size_t t = 0; t < tiles; ++t) {
      const size_t first = count * t / tiles, width = count * (t + 1) / tiles - first;
      const size_t blocks = divide_up(width, kBlockWidth);
      tiles_.push_back({first, width, {}, by_row_.data() + first * rows_});
      for (size_t b = 0; b <= blocks; ++b) tiles_.back().block_starts.push_back(width * b / blocks);
    }
  }

  void fill_tiles(ThreadPool& pool) {
    const size_t stretches = divide_up(rows_, kStretchRows);
    pool.for_each(pool.caller(), tiles_.size() * stretches, [&](Worker& worker, size_t job) {
      const Tile& tile = tiles_[job / stretches];
      const size_t width = tile.width, first = job % stretches * kStretchRows,
                   last = std::min(rows_, first + kStretchRows);
      for (size_t j = 0; j < width; ++j) {
        const u8* from = column(binned_[tile.first + j]);
        u8* to = by_row_.data() + tile.first * rows_ + j;
        for (size_t row = first; row < last; ++row) to[row * width] = from[row];
      }
      worker.tick(width * kStretchRows);
    });
  }

  void add_tile(const Tile& tile, Span<const u32> rows, const GradientSum* sums,
                GradientSum* histogram, Worker& worker) const {
    GradientSum* starts[kTileWidth];
    for (size_t j = 0; j < tile.width; ++j) starts[j] = histogram + offset(binned_[tile.first + j]);
    std::fill(starts[0], histogram + offset(binned_[tile.first + tile.width - 1] + 1),
              GradientSum{});
    // While the first blocks add one stretch, they fetch the next: its gradients, and both ends of
    // its bins, which can lie in two cache lines.
    const auto* cells = reinterpret_cast<const char*>(tile.cells);
    const Lookahead wanted[] = {{reinterpret_cast<const char*>(sums), sizeof(GradientSum), nullptr},
                                {cells, tile.width, nullptr},
                                {cells + tile.width - 1, tile.width, nullptr}};
    static constexpr decltype(&Stretch::copy<1>) kCopiers[] = {
        &Stretch::copy<1>, &Stretch::copy<2>, &Stretch::copy<3>, &Stretch::copy<4>};
    const size_t blocks = tile.block_starts.size() - 1;
    Stretch& copied = *stretches_[worker.index].reserve(1);
    for (size_t first = 0; first < rows.size; first += kStretchRows) {
      const Span<const u32> stretch =
          rows.after(first).first(std::min(kStretchRows, rows.size - first));
      (copied.*kCopiers[blocks - 1])(tile.cells, tile.width, tile.block_starts.data(), stretch,
                                     sums);
      // The hardware fetches rows that lie close together by itself.
      const bool looks_ahead = first + 2 * kStretchRows <= rows.size && 2 * rows.size < rows_;
      for (size_t b = 0; b < blocks; ++b) {
        const size_t start = tile.block_starts[b], width = tile.block_starts[b + 1] - start;
        const Lookahead next{wanted[b % 3].data, wanted[b % 3].stride, stretch.end()};
        (looks_ahead && b < 3 ? kAdders<true> : kAdders<false>)[width - 1](
            copied.words[b], copied.terms, stretch.size, starts + start, next);
      }
      worker.tick(stretch.size * tile.width);
    }
  }

  const size_t rows_;
  mutable std::vector<Buffer<Stretch>> stretches_;  // one for each worker
  std::vector<u32> binned_;                         // the features that have bins
  std::vector<Tile> tiles_;
  Buffer<u8> by_column_, by_row_;
};

}  // namespace

std::unique_ptr<BinnedTable> bin_dense_table(const TrainingSet& data, const Weights& weights,
                                             size_t max_bins,
                                             const std::vector<BinnedColumn>* binned,
                                             ThreadPool& pool) {
  return std::make_unique<DenseBins>(data, weights, max_bins, binned, pool);
}

}  // namespace vectorforge
