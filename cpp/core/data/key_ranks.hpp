// Ranks a column exactly, by sorting short keys that nearly always tell its values apart.
#pragma once

#include "../support/buffer.hpp"
#include "../support/thread_pool.hpp"
#include "table.hpp"

namespace vectorforge {

// One u32 for each row, stored in blocks of 2^block_bits rows that lie `block_stride` apart.
struct BlockedColumn {
  u32* data;
  int block_bits;
  size_t block_stride;

  size_t block_rows() const { return size_t{1} << block_bits; }
  u32& operator[](size_t row) const {
    return data[(row >> block_bits) * block_stride + (row & (block_rows() - 1))];
  }
};

inline constexpr int kMaxBlockBits = 8;

struct EncoderScratch {
  Buffer<u64> items, part, spare;
  std::vector<std::pair<double, u32>> run;
};

// Replaces each row's key with the dense rank of its value, and returns the highest. The keys are
// below 2^key_bits, never fall as the value rises, and are 0 for missing values alone.
u32 rank_keys(const Column& column, size_t rows, BlockedColumn keys, int key_bits,
              EncoderScratch& scratch, Worker& worker);

}  // namespace vectorforge
