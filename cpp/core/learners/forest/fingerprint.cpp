#include "fingerprint.hpp"

#include "../../support/random.hpp"

#include "../../support/first_equal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 256;

void mix(u64& hash, double value) {
  hash = (hash ^ hash >> 29 ^ bit_cast<u64>(std::isnan(value) ? kMissing : value + 0.0)) *
         0x9e3779b97f4a7c15;
}

// A long row that is nearly all zeros is hashed by its other cells and their columns. So a sparse
// table takes time in proportion to its cells, and has the hash of its dense form.
bool skips_zeros(size_t nonzero, size_t width) { return width >= 256 && 16 * nonzero <= width; }

void mix_nonzero(u64& hash, size_t column, double value) {
  if (value != 0) mix(hash, static_cast<double>(column)), mix(hash, value);
}

void mix_dense_rows(const Table& table, size_t first, size_t count, u64* hashes) {
  u64 starts[kBlockRows];
  u32 nonzero[kBlockRows] = {};
  double cells[kBlockRows];
  const size_t width = table.width();
  std::copy_n(hashes, count, starts);
  for (const Column& column : table.columns) {
    column.read(first, count, cells);
    for (size_t i = 0; i < count; ++i) mix(hashes[i], cells[i]);
    for (size_t i = 0; skips_zeros(0, width) && i < count; ++i) nonzero[i] += cells[i] != 0;
  }
  if (!skips_zeros(*std::min_element(nonzero, nonzero + count), width)) return;
  for (size_t j = 0; j < width; ++j) {
    table.columns[j].read(first, count, cells);
    for (size_t i = 0; i < count; ++i) mix_nonzero(starts[i], j, cells[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    if (skips_zeros(nonzero[i], width)) hashes[i] = starts[i];
  }
}

void mix_sparse_row(const SparseLine& row, size_t width, u64& hash) {
  const size_t size = row.indices.size;
  if (skips_zeros(size - static_cast<size_t>(std::count(row.values, row.values + size, 0.0)),
                  width)) {
    for (size_t k = 0; k < size; ++k) mix_nonzero(hash, row.indices[k], row.values[k]);
    return;
  }
  for (size_t j = 0, k = 0; j < width; ++j)
    mix(hash, k < size && row.indices[k] == j ? row.values[k++] : 0);
}

}  // namespace

Fingerprint Fingerprint::of(const Table& table, const Labels& labels, size_t first_row,
                            ThreadPool& pool) {
  std::atomic<u64> total{0};
  const std::vector<u32> groups = first_equal(labels.groups);
  const SparseLines* sparse = table.sparse ? &table.sparse->by_row() : nullptr;
  pool.for_each(
      pool.caller(), divide_up(table.rows, kBlockRows), [&](Worker& worker, size_t block) {
        const size_t first = block * kBlockRows, count = std::min(kBlockRows, table.rows - first);
        u64 hashes[kBlockRows], block_sum = 0;
        for (size_t i = 0, row = first; i < count; ++i, ++row) {
          hashes[i] = Random(first_row + row).next();
          for (const Target& target : labels.targets) mix(hashes[i], target.at(row));
          if (!labels.weights.empty()) mix(hashes[i], labels.weights[row]);
          if (!labels.groups.empty()) mix(hashes[i], groups[row]);
          if (sparse) mix_sparse_row((*sparse)[row], table.width(), hashes[i]);
        }
        if (!sparse) mix_dense_rows(table, first, count, hashes);
        for (size_t i = 0; i < count; ++i) block_sum += Random(hashes[i]).next();
        total += block_sum;
        worker.tick(count * table.stored_cells() / table.rows);
      });
  return {total};
}

}  // namespace vectorforge
