#include "copy_finder.hpp"

#include "../resampling/copies.hpp"

namespace vectorforge {

PartitionKeys key_rows(const Table& partition, const Labels& labels) {
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  const Weights weights{labels.weights};
  const std::vector<u32> rows = weighted_rows(weights, partition.rows);
  const std::vector<RowKey> keys = row_keys(partition, labels, rows, pool);
  std::vector<RepeatSample::Entry> entries(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) entries[i] = {keys[i], 1};
  PartitionKeys result{{}, RepeatSample(std::move(entries))};
  result.rows.reserve(rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    result.rows.push_back({keys[i].x, keys[i].y, rows[i], weights[rows[i]]});
  return result;
}

std::vector<std::vector<KeyedRow>> deal_keys(Span<const KeyedRow> rows, CopyRule rule,
                                             size_t buckets) {
  // Rows with the same cells must meet only if the rule depends on whether they differ in y.
  // Otherwise y helps to spread them, as a table with a few coarse columns needs.
  const bool needs_same_cells = rule.with_one_y != rule.with_several_y;
  std::vector<std::vector<KeyedRow>> dealt(buckets);
  for (const KeyedRow& row : rows) {
    // The high bits choose the bucket, because a bucket's hash tables use the low ones.
    const u64 hash = needs_same_cells ? row.x : row.x + row.y;
    dealt.at((hash >> 32) * buckets >> 32).push_back(row);
  }
  return dealt;
}

std::vector<MergedPiece> merge_bucket(const std::vector<Span<const KeyedRow>>& pieces,
                                      CopyRule rule) {
  size_t count = 0;
  for (const Span<const KeyedRow>& piece : pieces) count += piece.size;
  if (count > kMaxRows) throw InputError("too many rows of the table are the same to be compared");
  std::vector<RowKey> keys;
  Numbers weights;
  keys.reserve(count), weights.reserve(count);
  for (const Span<const KeyedRow>& piece : pieces) {
    for (const KeyedRow& row : piece)
      keys.push_back({row.x, row.y, 0}), weights.push_back(row.weight);
  }
  std::vector<MergedPiece> merged(pieces.size());
  std::vector<u32> firsts = first_identical(keys);
  size_t distinct = 0;
  for (size_t i = 0; i < count; ++i) distinct += firsts[i] == i;
  if (distinct == count) return merged;

  keep_copies(keys, rule, firsts);
  move_weights_to_firsts(firsts, weights);
  const double* next = weights.data();
  for (size_t k = 0; k < pieces.size(); ++k) {
    auto& [new_weights, found] = merged[k];
    for (const KeyedRow& row : pieces[k]) {
      const double weight = *next++;
      if (weight == row.weight) continue;
      new_weights.push_back({row.row, weight});
      found.count += weight == 0, found.heaviest = std::max(found.heaviest, weight);
    }
  }
  return merged;
}

}  // namespace vectorforge
