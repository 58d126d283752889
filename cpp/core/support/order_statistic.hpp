// The value of a given rank among numbers that may be spread over a cluster.
#pragma once

#include "record.hpp"
#include "shard.hpp"
#include "thread_pool.hpp"

namespace vectorforge {

// An integer that is ordered as the doubles are.
inline u64 ordered_bits(double value) {
  const u64 bits = bit_cast<u64>(value);
  return bits >> 63 ? ~bits : bits | u64{1} << 63;
}

// The value that has `rank` others before it, among values[row] for the given rows of all shards.
// It is found a byte at a time by counting, so the shards exchange only counts.
inline double value_at_rank(const Numbers& values, const std::vector<u32>& rows, size_t rank,
                            const Shard& shard, Worker& worker) {
  u64 found = 0;
  for (int shift = 56; shift >= 0; shift -= 8) {
    Words counts(256);
    for (const u32 row : rows) {
      const u64 bits = ordered_bits(values[row]) >> shift;
      if (bits >> 8 == found) ++counts[bits & 0xff];
    }
    worker.tick(rows.size());
    counts = shard.all_sum(std::move(counts));
    size_t byte = 0;
    while (rank >= counts[byte]) rank -= counts[byte++];
    found = found << 8 | byte;
  }
  return bit_cast<double>(found >> 63 ? found ^ u64{1} << 63 : ~found);
}

}  // namespace vectorforge
