#include "renumbering.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Comfortably inside the second-level cache of current processors.
constexpr size_t kCacheBytes = 384 * 1024;
// One thread's share of the last-level cache.
constexpr size_t kFarCacheBytes = 4 * 1024 * 1024;

size_t rows_in(size_t bytes, const TrainingSet& data) {
  return bytes / (sizeof(u32) * data.features() + 2 * sizeof(double));
}

template <class T>
const T* gather(const T* all, Span<u32> rows, T* out) {
  for (size_t i = 0; i < rows.size; ++i) out[i] = all[rows[i]];
  return out;
}

}  // namespace

size_t Renumbering::row_limit(const TrainingSet& data, const TreeOptions& options, size_t rows,
                              size_t parts) {
  const size_t near = rows_in(kCacheBytes, data), far = rows_in(kFarCacheBytes, data);
  const bool pays =
      data.ranks.is_one_tile() && rows > 4 * near && data.features() <= 16 * options.mtry;
  return pays ? std::min(rows > 4 * far ? far : near, rows / parts) : 0;
}

BuildContext Renumbering::renumber(const BuildContext& context, IndexView& view) {
  const Sample& whole = context.sample;
  const Span<u32> rows = view.rows;
  sample_.classes = whole.classes;
  if (whole.values) {
    sample_.values = gather(whole.values, rows, values_.reserve(rows.size));
  } else {
    sample_.class_of = gather(whole.class_of, rows, class_of_.reserve(rows.size));
  }
  sample_.weights.whole = whole.weights.whole;
  sample_.weights.values.resize(whole.weights.values.empty() ? 0 : rows.size);
  if (!whole.weights.values.empty()) {
    gather(whole.weights.values.data(), rows, sample_.weights.values.data());
  }
  sample_.pairs.resize(whole.pairs.empty() ? 0 : rows.size);
  if (!whole.pairs.empty()) gather(whole.pairs.data(), rows, sample_.pairs.data());
  sample_.rows.resize(rows.size);
  std::iota(sample_.rows.begin(), sample_.rows.end(), 0u);
  const RankView ranks = context.ranks.renumber(view.row_list(), ranks_,
                                                rows.size <= rows_in(kCacheBytes, context.data));
  const u32* table_rows = context.table_rows
                              ? gather(context.table_rows, rows, table_rows_.reserve(rows.size))
                              : rows.data;
  view.rows = {sample_.rows.data(), rows.size};
  return {context.data,    context.options,         context.kernels, sample_,
          context.scratch, context.min_leaf_weight, ranks,           table_rows};
}

}  // namespace vectorforge
