// Hashes that tell which rows of a table are the same.
#pragma once

#include "../data/labels.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// A row's cells are hashed in this many parts. Column j belongs to part j mod kKeyParts.
inline constexpr size_t kKeyParts = 4;

// It depends only on the row's own values, so every partition of a table can make its own keys. A
// sparse row has the key of its dense form.
struct RowKey {
  u64 x;      // of its cells
  u64 y;      // of its targets, its event and its offset
  u64 parts;  // 16 bits for each part of its cells

  size_t part(size_t index) const { return parts >> 16 * index & 0xffff; }
};

// The keys of the given rows, which are ascending. The table must be bound to its schema.
std::vector<RowKey> row_keys(const Table& table, const Labels& labels, const std::vector<u32>& rows,
                             ThreadPool& pool);

}  // namespace vectorforge
