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

  void sum_rows(Span<const u32> rows, const Gradients& gradients, Histogram& histogram,
                Histogram* subtract_from, Buffer<GradientSum>&, Worker& worker) const override {
    const GradientSum* sums = gradients.rows();
    if (histogram.occupied.empty()) {
      histogram.occupied.resize(divide_up(histogram_size(), 64));
      const size_t size = 64 * histogram.occupied.size();
      std::fill_n(histogram.sums.reserve(size), size, GradientSum{});
    }
    // Each thread takes a range of the histogram, so they need no copies of it.
    const size_t cells = rows.size * starts_.back() / rows_;
    const bool marks_later = cells > histogram_size() / 2;
    const auto add = marks_later ? &SparseBins::add_rows<false> : &SparseBins::add_rows<true>;
    if (cells >= kMinCellsToShare && worker.pool.has_idle()) {
      worker.pool.for_each(worker, shares_.size() - 1, [&](Worker& helper, size_t part) {
        (this->*add)(rows, sums, histogram, shares_[part], shares_[part + 1], helper);
      });
    } else {
      (this->*add)(rows, sums, histogram, 0, histogram.occupied.size(), worker);
    }
    histogram.stored_rows.resize(dense_.size());
    for (const u32 j : binned_) histogram.stored_rows[j] = 0;

    for_each_bit(histogram.occupied.data(), histogram.occupied.size(), [&](size_t slot) {
      const GradientSum sum = histogram.sums[slot];
      histogram.stored_rows[feature_of_[slot]] += static_cast<u32>(gradients.layout.rows(sum));
      if (!subtract_from) return;
      const bool is_empty = (subtract_from->sums[slot] -= sum).is_empty();
      subtract_from->occupied[slot / 64] ^= u64{is_empty} << slot % 64;
    });
    if (!subtract_from) return;
    for (const u32 j : binned_) subtract_from->stored_rows[j] -= histogram.stored_rows[j];
  }

  void release(Histogram& histogram) const override {
    for_each_bit(histogram.occupied.data(), histogram.occupied.size(),
                 [&](size_t slot) { histogram.sums[slot] = GradientSum{}; });
    std::fill(histogram.occupied.begin(), histogram.occupied.end(), 0);
  }

 private:
  void make_dense(size_t feature) {
    const SparseLine line = by_column_[feature];
    dense_[feature].assign(rows_, zero_bins_[feature]);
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
    // The threads' ranges have about the same number of cells.
    for (size_t part = 1; part < pool.size(); ++part) {
      const auto& starts = by_column_.starts;
      const auto found = std::lower_bound(starts.begin(), starts.end(), cells * part / pool.size());
      shares_.push_back(offset(static_cast<size_t>(found - starts.begin())) / 64);
    }
    shares_.push_back(divide_up(histogram_size(), 64));
  }

  // Adds the cells that fall within a range of the words of `occupied`.
  template <bool kMarksEach>
  void add_rows(Span<const u32> rows, const GradientSum* sums, Histogram& histogram,
                size_t first_word, size_t last_word, Worker& worker) const {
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
        __builtin_prefetch(&starts_[rows[i + 2 * kAhead]]),
            __builtin_prefetch(sums + rows[i + kAhead]);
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
  std::vector<size_t> shares_{0};  // where each thread's range of words begins
};

}  // namespace

std::unique_ptr<BinnedTable> bin_sparse_table(const SparseMatrix& table, const Weights& weights,
                                              size_t max_bins, ThreadPool& pool) {
  return std::make_unique<SparseBins>(table, weights, max_bins, pool);
}

}  // namespace vectorforge
