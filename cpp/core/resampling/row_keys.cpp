#include "row_keys.hpp"

#include "../support/random.hpp"

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 256;

// A part's hash is the sum of these over its cells. A zero adds nothing, so it need not be read.
u64 cell_hash(size_t column, double value) {
  u64 hash = bit_cast<u64>(std::isnan(value) ? kMissing : value + 0.0);
  hash = (hash ^ hash >> 32) * (0x9e3779b97f4a7c15 + 0xbf58476d1ce4e5b8 * column);
  return (hash ^ hash >> 29) * 0x94d049bb133111eb;
}

u64 with_value(u64 hash, double value) { return Random(hash ^ bit_cast<u64>(value + 0.0)).next(); }

RowKey key_of(const u64 (*sums)[kBlockRows], size_t i, const Labels& labels, size_t row) {
  RowKey key{};
  for (size_t part = 0; part < kKeyParts; ++part) {
    const u64 hash = Random(sums[part][i]).derive(Purpose::sampling, part).next();
    key.x += hash, key.parts |= hash >> 48 << 16 * part;
  }
  for (const Target& target : labels.targets) key.y = with_value(key.y, target.at(row));
  for (const Numbers* values : {&labels.events, &labels.offsets}) {
    if (!values->empty()) key.y = with_value(key.y, (*values)[row]);
  }
  return key;
}

}  // namespace

std::vector<RowKey> row_keys(const Table& table, const Labels& labels, const std::vector<u32>& rows,
                             ThreadPool& pool) {
  std::vector<RowKey> keys(rows.size());
  const SparseLines* sparse = table.sparse ? &table.sparse->by_row() : nullptr;
  pool.for_each(
      pool.caller(), divide_up(table.rows, kBlockRows), [&](Worker& worker, size_t block) {
        const size_t first = block * kBlockRows, count = std::min(kBlockRows, table.rows - first);
        u64 sums[kKeyParts][kBlockRows] = {};
        for (size_t i = 0; sparse && i < count; ++i) {
          const SparseLine row = (*sparse)[first + i];
          for (size_t k = 0; k < row.indices.size; ++k)
            sums[row.indices[k] % kKeyParts][i] += cell_hash(row.indices[k], row.values[k]);
        }
        for (size_t j = 0; !sparse && j < table.columns.size(); ++j) {
          double cells[kBlockRows];
          table.columns[j].read(first, count, cells);
          for (size_t i = 0; i < count; ++i) sums[j % kKeyParts][i] += cell_hash(j, cells[i]);
        }
        auto k =
            static_cast<size_t>(std::lower_bound(rows.begin(), rows.end(), first) - rows.begin());
        for (; k < rows.size() && rows[k] < first + count; ++k)
          keys[k] = key_of(sums, rows[k] - first, labels, rows[k]);
        worker.tick(count * table.stored_cells() / table.rows);
      });
  return keys;
}

}  // namespace vectorforge
