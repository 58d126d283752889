// Turns one column into dense ranks: 0 for a missing value, then 1, 2, ... in order of value.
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
  Buffer<u64> items, spare;
  std::vector<std::pair<double, u32>> run;
};

// Gives each distinct value a number as it first appears. It is used for columns with few distinct
// values.
class Dictionary {
 public:
  // False once there are more than `limit` distinct values.
  bool encode(const double* values, size_t count, u32* ids, size_t limit);
  // The rank of each id.
  std::vector<u32> ranks() const;

 private:
  struct Slot {
    u64 bits;
    u32 id;
  };
  Slot& probe(u64 bits);
  void grow();

  std::vector<Slot> slots_;
  int shift_ = 64;
  Numbers values_{kMissing};
};

// A non-decreasing map from doubles to short keys, with 0 for NaN. It is linear near the median and
// logarithmic far from it, so that offsets, skew and outliers all leave the keys well spread.
class SortKey {
 public:
  SortKey() = default;
  SortKey(Numbers sorted_sample, size_t rows);

  void encode(const double* values, size_t count, u32* keys) const;
  int bits() const { return bits_; }

 private:
  double centre_ = 0, knee_ = 1;
  int shift_ = 0, bits_ = 32;
};

// Encodes in two steps, `read_block` and then `finish`, so that neighbouring columns of a row-major
// table share one pass over it.
class ColumnEncoder {
 public:
  ColumnEncoder(const Column& column, size_t rows, BlockedColumn out);

  // Reads the block that starts at row `first`, and leaves provisional keys in the output.
  void read_block(size_t first);

  // Replaces the keys with ranks, and returns the highest.
  u32 finish(EncoderScratch& scratch, Worker& worker);

 private:
  enum class Method { codes, dictionary, abandoned_dictionary, sort };

  u32 rank_by_dictionary();
  u32 rank_by_sorting(EncoderScratch& scratch, Worker& worker);
  u32 rank_run(Span<const u64> run, u32 rank, u32* ranks, EncoderScratch& scratch);

  const Column& column_;
  size_t rows_;
  BlockedColumn out_;
  Method method_ = Method::codes;
  Dictionary dictionary_;
  SortKey key_;
  u32 highest_code_ = 0;
};

// Writes one column's ranks to a plain array, and returns the highest.
u32 rank_column(const Column& column, size_t rows, u32* out, EncoderScratch& scratch,
                Worker& worker);

}  // namespace vectorforge
