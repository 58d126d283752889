// The bins of a dense table. They are stored twice: by column for partitioning rows, and by row for
// building histograms.
#include "../data/column_encoder.hpp"
#include "key_bins.hpp"
#include "row_tiles.hpp"

namespace vectorforge {

namespace {

// Below this many values, a histogram is done before a second thread could join in.
constexpr size_t kMinValuesToShare = 32768;
// Fewer rows are added column by column, which saves unfolding shared lanes.
constexpr size_t kMinRowsToUnfold = 256;
// A shorter column has so few rows between the ends of its bins that it is sorted whole.
constexpr size_t kMinRowsForKeys = 32768;
// This many columns of a row-major table share a pass over it. Each needs four bytes for a row.
constexpr size_t kColumnsInPass = 4;

class DenseBins : public BinnedTable {
 public:
  DenseBins(const TrainingSet& data, const Weights& weights, size_t max_bins,
            const std::vector<BinnedColumn>* binned, ThreadPool& pool)
      : BinnedTable(data.features()), rows_(data.table.rows) {
    std::vector<u32> unbinned;
    for (u32 j = 0; j < data.features(); ++j) {
      const size_t levels = data.is_categorical(j) ? data.schema.features[j].levels.size() : 0;
      if (data.has_many_categories(j) || levels > kMaxBins) continue;
      binned_.push_back(j);
      binned && (*binned)[j].count ? adopt(j, (*binned)[j]) : unbinned.push_back(j);
    }
    bin_columns(data, unbinned, weights, max_bins, pool);
    place_features();

    for (const u32 j : binned_) has_missing_[j] = std::memchr(column(j), 0, rows_) != nullptr;
    tiles_.emplace(*this, data.features(), rows_, pool);
  }

  size_t additions_per_row() const override {
    return tiles_->lanes() + columns_.size() - binned_.size();
  }

  void sum_rows(Span<const u32> rows, const Gradients& gradients, Histogram& histogram,
                Histogram* subtract_from, Buffer<GradientSum>& spare,
                Worker& worker) const override {
    GradientSum* own = histogram.sums.reserve(tiles_->size());
    if (rows.size < kMinRowsToUnfold && tiles_->lanes() < binned_.size()) {
      sum_by_column(rows, gradients.rows(), own);
    } else {
      sum_by_row(rows, gradients.rows(), own, spare, worker);
    }
    GradientSum* parent = subtract_from ? subtract_from->sums.data() : nullptr;
    for (size_t bin = 0, size = parent ? histogram_size() : 0; bin < size; ++bin)
      parent[bin] -= own[bin];
  }

 private:
  void bin_columns(const TrainingSet& data, const std::vector<u32>& features,
                   const Weights& weights, size_t max_bins, ThreadPool& pool) {
    const size_t count = features.size(), rows = rows_, block = size_t{1} << kMaxBlockBits;
    std::fill_n(by_column_.reserve(count * rows + kSetRows) + count * rows, kSetRows, u8{0});
    for (size_t k = 0; k < count; ++k) columns_[features[k]] = by_column_.data() + k * rows;
    const size_t groups =
        std::min(count, divide_up(count, kColumnsInPass * pool.size()) * pool.size());
    std::vector<EncoderScratch> scratch(pool.size());
    std::vector<Buffer<u32>> all_keys(pool.size());
    pool.for_each(pool.caller(), groups, [&](Worker& worker, size_t group) {
      const size_t first = count * group / groups, width = count * (group + 1) / groups - first;
      u32* keys = all_keys[worker.index].reserve(divide_up(count, groups) * rows);
      std::vector<ColumnEncoder> encoders;
      encoders.reserve(width);
      for (size_t k = 0; k < width; ++k)
        encoders.emplace_back(data.table.columns[features[first + k]], rows,
                              BlockedColumn{keys + k * rows, kMaxBlockBits, block});
      for (size_t row = 0; row < rows; row += block) {
        for (ColumnEncoder& encoder : encoders) encoder.read_block(row);
        worker.tick(block * width);
      }
      for (size_t k = 0; k < width; ++k)
        bin_column(data, features[first + k], encoders[k], keys + k * rows, weights, max_bins,
                   by_column_.data() + (first + k) * rows, scratch[worker.index], worker);
    });
  }

  // The encoder has written its keys, which it can turn into ranks.
  void bin_column(const TrainingSet& data, size_t feature, ColumnEncoder& encoder, const u32* keys,
                  const Weights& weights, size_t max_bins, u8* out, EncoderScratch& scratch,
                  Worker& worker) {
    const Column& column = data.table.columns[feature];
    const Feature& described = data.schema.features[feature];
    const size_t rows = rows_;
    if (const int bits = encoder.sort_key_bits(); bits && rows >= kMinRowsForKeys) {
      edges_[feature] = bin_by_keys(column, {keys, rows}, bits, weights, max_bins, out, worker);
      edges_[feature].are_levels = described.kind == Kind::ordered;
      return set_bins(feature, edges_[feature].lowest.size());
    }
    std::vector<u32> counts(size_t{encoder.finish(scratch, worker)} + 1);
    const u32* ranks = keys;
    if (data.is_categorical(feature)) {
      std::transform(ranks, ranks + rows, out, [](u32 rank) { return static_cast<u8>(rank); });
      return set_bins(feature, described.levels.size() + 1);
    }
    for (size_t row = 0; row < rows; ++row) counts[ranks[row]] += weights[row] > 0;
    const std::vector<u8> bin_of = bin_numbers(
        feature, counts, max_bins, {ranks, rows}, [&](size_t row) { return column.at(row); },
        described.kind == Kind::ordered);
    std::transform(ranks, ranks + rows, out, [bin = bin_of.data()](u32 rank) { return bin[rank]; });
    worker.tick(rows);
  }

  void sum_by_column(Span<const u32> rows, RowSums sums, GradientSum* histogram) const {
    GradientSum terms[kMinRowsToUnfold];
    for (size_t i = 0; i < rows.size; ++i) terms[i] = sums[rows[i]];
    std::fill_n(histogram, histogram_size(), GradientSum{});
    for (const u32 feature : binned_) {
      const u8* bins = column(feature);
      GradientSum* own = histogram + offset(feature);
      for (size_t i = 0; i < rows.size; ++i) own[bins[rows[i]]] += terms[i];
    }
  }

  void sum_by_row(Span<const u32> rows, RowSums sums, GradientSum* own, Buffer<GradientSum>& spare,
                  Worker& worker) const {
    ThreadPool& pool = worker.pool;
    const size_t size = tiles_->size(), tiles = tiles_->tiles(),
                 values = rows.size * tiles_->lanes();
    const bool shares = values >= kMinValuesToShare && pool.has_idle();
    // Threads share the tiles if there are many, and else the rows, with a histogram each.
    const size_t parts = shares && tiles < 4 * pool.size()
                             ? std::clamp<size_t>(values / (8 * size), 1, pool.size())
                             : 1;
    GradientSum* others = spare.reserve((parts - 1) * size);
    const auto histogram_of = [&](size_t part) { return part ? others + (part - 1) * size : own; };
    const auto fill = [&](Worker& helper, size_t job) {
      const size_t part = job % parts, first = rows.size * part / parts,
                   last = rows.size * (part + 1) / parts;
      tiles_->sum_tile(job / parts, rows.first(last).after(first), sums, histogram_of(part),
                       helper);
    };
    if (shares) pool.for_each(worker, parts * tiles, fill);
    for (size_t tile = 0; !shares && tile < tiles; ++tile) fill(worker, tile);
    for (size_t part = 0; part < parts; ++part) {
      GradientSum* other = histogram_of(part);
      tiles_->unfold(other);
      for (size_t bin = 0, bins = part ? histogram_size() : 0; bin < bins; ++bin)
        own[bin] += other[bin];
    }
  }

  const size_t rows_;
  std::vector<u32> binned_;  // the features that have bins
  Buffer<u8> by_column_;
  std::optional<RowTiles> tiles_;
};

}  // namespace

std::unique_ptr<BinnedTable> bin_dense_table(const TrainingSet& data, const Weights& weights,
                                             size_t max_bins,
                                             const std::vector<BinnedColumn>* binned,
                                             ThreadPool& pool) {
  return std::make_unique<DenseBins>(data, weights, max_bins, binned, pool);
}

}  // namespace vectorforge
