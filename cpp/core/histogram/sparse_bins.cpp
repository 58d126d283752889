// The bins of a sparse table. Only the stored cells are summed, and the search gets the sum of a
// feature's zeros by subtraction.
#include "bins.hpp"

namespace vectorforge {

namespace {

// A feature that is stored in one row in this many also gets a dense column, for quick partitions.
constexpr size_t kRowsPerCellOfDenseColumn = 8;
constexpr size_t kMinCellsToShare = 32768;

class SparseBins : public BinnedTable {
 public:
  SparseBins(const SparseMatrix& table, const Weights& weights, size_t max_bins, ThreadPool& pool)
      : BinnedTable(table.columns),
        rows_(table.rows),
        by_column_(table.by_column()),
        dense_(table.columns) {
    zero_bins_.resize(table.columns);
    in_columns_.reserve(table.cells());
    const size_t weighted = weighted_rows(weights, rows_).size();
    std::vector<EncoderScratch> scratch(pool.size());
    std::vector<Buffer<u32>> ranks(pool.size());
    pool.for_each(pool.caller(), table.columns, [&](Worker& worker, size_t j) {
      const SparseLine line = by_column_[j];
      if (line.indices.size == 0) return;  // An empty column gets no bins.
      u32* own = ranks[worker.index].reserve(line.indices.size);
      const RankedLine ranked = rank_line(line, own, scratch[worker.index], worker);
      std::vector<u32> counts(size_t{ranked.highest} + 1);
      counts[ranked.zero] = static_cast<u32>(weighted);
      for (size_t k = 0; k < line.indices.size; ++k) {
        const u32 counted = weights[line.indices[k]] > 0;
        counts[own[k]] += counted, counts[ranked.zero] -= counted;
      }
      const std::vector<u8> bin_of = bin_numbers(j, counts, max_bins, {own, line.indices.size},
                                                 [&](size_t k) { return line.values[k]; });
      for (size_t k = 0; k < line.indices.size; ++k) in_columns_[line.first + k] = bin_of[own[k]];
      zero_bins_[j] = bin_of[ranked.zero];
      has_missing_[j] = std::count(own, own + line.indices.size, 0u) > 0;
      if (line.indices.size * kRowsPerCellOfDenseColumn >= rows_) make_dense(j);
      worker.tick(line.indices.size + 1);
    });
    place_features();
    if (histogram_size() >> 32)
      throw InputError("X has too many columns and values to bin; lower max_bins");
    for (u32 j = 0; j < table.columns; ++j) {
      feature_of_.resize(offset(j + 1), j);
      if (bins(j) > 0) binned_.push_back(j);
    }
    list_slots(table.by_row(), pool);
  }

  void read(size_t feature, Span<const u32> rows, u32* out) const override {
    if (column(feature)) return BinnedTable::read(feature, rows, out);
    std::fill_n(out, rows.size, zero_bins_[feature]);
    const SparseLine line = by_column_[feature];
    const u8* bins = in_columns_.data() + line.first;
    for_each_match(rows, line.indices, [=](size_t i, size_t k) { out[i] = bins[k]; });
  }

  const u8* stretch(size_t feature, RowRange range, u8* spare) const override {
    if (column(feature)) return column(feature) + range.begin;
    std::fill_n(spare, divide_up(range.end - range.begin, kSetRows) * kSetRows,
                zero_bins_[feature]);
    const SparseLine line = by_column_[feature];
    for (const u32* row = std::lower_bound(line.indices.begin(), line.indices.end(), range.begin);
         row < line.indices.end() && *row < range.end; ++row)
      spare[*row - range.begin] =
          in_columns_[line.first + static_cast<size_t>(row - line.indices.data)];
    return spare;
  }

  void sum_rows(Span<const u32> rows, const Gradients& gradients, Histogram& histogram,
                Histogram* subtract_from, Buffer<GradientSum>&, Worker& worker) const override {
    const RowSums sums = gradients.rows();
    if (histogram.occupied.empty()) {
      histogram.occupied.resize(divide_up(histogram_size(), 64));
      const size_t size = 64 * histogram.occupied.size();
      std::fill_n(histogram.sums.reserve(size), size, GradientSum{});
    }
    // Each thread takes a range of the histogram, so they need no copies of it.
    const size_t cells = rows.size * starts_.back() / rows_;
    const bool marks_later = cells > histogram_size() / 2;
    histogram.stored_rows.resize(dense_.size());
    const auto add = [&](Share from, Share to, Worker& helper) {
      marks_later ? add_rows<false>(rows, sums, histogram, from.word, to.word, helper)
                  : add_rows<true>(rows, sums, histogram, from.word, to.word, helper);
      count_and_subtract(from, to, gradients.layout, histogram, subtract_from);
    };
    if (cells < kMinCellsToShare || !worker.pool.has_idle())
      return add(shares_.front(), shares_.back(), worker);
    worker.pool.for_each(worker, shares_.size() - 1, [&](Worker& helper, size_t part) {
      add(shares_[part], shares_[part + 1], helper);
    });
  }

  void release(Histogram& histogram) const override {
    for_each_bit(histogram.occupied.data(), histogram.occupied.size(),
                 [&](size_t slot) { histogram.sums[slot] = GradientSum{}; });
    std::fill(histogram.occupied.begin(), histogram.occupied.end(), 0);
  }

 private:
  // Where one thread's range of a histogram begins: at a feature that starts a word of `occupied`.
  struct Share {
    size_t binned, word;  // the former is a position in `binned_`
  };

  void count_and_subtract(Share from, Share to, GradientSum::Layout layout, Histogram& histogram,
                          Histogram* parent) const {
    u32* stored = histogram.stored_rows.data();
    for (size_t k = from.binned; k < to.binned; ++k) stored[binned_[k]] = 0;
    for (size_t word = from.word; word < to.word; ++word) {
      u64 emptied = 0;
      for_each_bit(&histogram.occupied[word], 1, [&](size_t bit) {
        const size_t slot = 64 * word + bit;
        const GradientSum sum = histogram.sums[slot];
        stored[feature_of_[slot]] += static_cast<u32>(layout.rows(sum));
        if (parent) emptied |= u64{(parent->sums[slot] -= sum).is_empty()} << bit;
      });
      if (parent) parent->occupied[word] ^= emptied;
    }
    for (size_t k = from.binned; parent && k < to.binned; ++k)
      parent->stored_rows[binned_[k]] -= stored[binned_[k]];
  }

  void make_dense(size_t feature) {
    const SparseLine line = by_column_[feature];
    dense_[feature].assign(rows_ + kSetRows, zero_bins_[feature]);
    for (size_t k = 0; k < line.indices.size; ++k)
      dense_[feature][line.indices[k]] = in_columns_[line.first + k];
    columns_[feature] = dense_[feature].data();
  }

  // Lists, row by row, the places in a histogram of the cells that are not in a bin of zeros.
  void list_slots(const SparseLines& by_row, ThreadPool& pool) {
    const size_t cells = by_row.starts.back();
    slots_.reserve(cells);
    std::vector<size_t> next = by_column_.starts;
    size_t count = 0;
    for (size_t row = 0; row < rows_; ++row) {
      for (const u32 feature : by_row[row].indices) {
        const u8 bin = in_columns_[next[feature]++];
        slots_[count] = static_cast<u32>(offset(feature) + bin);
        count += bin != zero_bins_[feature];
      }
      starts_.push_back(count);
      pool.caller().tick(by_row[row].indices.size + 1);
    }
    // The threads' ranges have about the same work. A bin costs about as much as three cells do.
    const size_t work = cells + 3 * histogram_size();
    for (size_t k = 1; k < binned_.size(); ++k) {
      const size_t slot = offset(binned_[k]), done = by_column_.starts[binned_[k]] + 3 * slot;
      if (slot % 64 == 0 && done * pool.size() >= work * shares_.size())
        shares_.push_back({k, slot / 64});
    }
    shares_.push_back({binned_.size(), divide_up(histogram_size(), 64)});
  }

  // Adds the cells that fall within a range of the words of `occupied`.
  template <bool kMarksEach>
  void add_rows(Span<const u32> rows, RowSums sums, Histogram& histogram, size_t first_word,
                size_t last_word, Worker& worker) const {
    constexpr size_t kAhead = 8;
    GradientSum* out = histogram.sums.data();
    u64* occupied = histogram.occupied.data();
    const size_t low = 64 * first_word, high = 64 * last_word;
    const auto first_from = [](const u32* begin, const u32* end, size_t slot) {
      return begin + std::count_if(begin, end, [limit = static_cast<u32>(slot)](u32 each) {
               return each < limit;
             });
    };
    for (size_t i = 0; i < rows.size; ++i) {
      if (i + 2 * kAhead < rows.size) {
        __builtin_prefetch(&starts_[rows[i + 2 * kAhead]]), sums.prefetch(rows[i + kAhead]);
        const size_t ahead = rows[i + kAhead];
        for (size_t k = starts_[ahead]; k < starts_[ahead + 1]; k += 16)
          __builtin_prefetch(slots_.data() + k);
      }
      const u32 *begin = slots_.data() + starts_[rows[i]],
                *end = slots_.data() + starts_[rows[i] + 1];
      if (low > 0) begin = first_from(begin, end, low);
      if (high < histogram_size()) end = first_from(begin, end, high);
      const GradientSum term = sums[rows[i]];
      for (const u32* slot = begin; slot < end; ++slot) {
        out[*slot] += term;
        if (kMarksEach) occupied[*slot / 64] |= u64{1} << *slot % 64;
      }
      worker.tick(static_cast<size_t>(end - begin) + 1);
    }
    for (size_t word = first_word; !kMarksEach && word < last_word; ++word) {
      u64 bits = 0;
      for (size_t bit = 64; bit-- > 0;) bits = bits << 1 | !out[64 * word + bit].is_empty();
      occupied[word] = bits;
    }
  }

  const size_t rows_;
  const SparseLines& by_column_;
  Buffer<u8> in_columns_;  // the bin of each stored cell
  std::vector<std::vector<u8>> dense_;
  std::vector<u32> feature_of_;  // for each place in a histogram
  std::vector<u32> binned_;      // the features that have bins
  Buffer<u32> slots_;
  std::vector<size_t> starts_{0};  // where each row's slots begin
  std::vector<Share> shares_{{0, 0}};
};

}  // namespace

std::unique_ptr<BinnedTable> bin_sparse_table(const SparseMatrix& table, const Weights& weights,
                                              size_t max_bins, ThreadPool& pool) {
  return std::make_unique<SparseBins>(table, weights, max_bins, pool);
}

}  // namespace vectorforge
