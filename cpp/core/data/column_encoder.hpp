// Turns one column into dense ranks: 0 for a missing value, then 1, 2, ... in order of value.
#pragma once

#include "key_ranks.hpp"
#include "sort_key.hpp"

namespace vectorforge {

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

// Encodes in two steps, `read_block` and then `finish`, so that neighbouring columns of a row-major
// table share one pass over it.
class ColumnEncoder {
 public:
  ColumnEncoder(const Column& column, size_t rows, BlockedColumn out);

  // Reads the block that starts at row `first`, and leaves provisional keys in the output.
  void read_block(size_t first);

  // Once all blocks are read, the bits of the keys if they are sort keys, and otherwise 0.
  int sort_key_bits();

  // Replaces the keys with ranks, and returns the highest.
  u32 finish(EncoderScratch& scratch, Worker& worker);

 private:
  enum class Method { codes, dictionary, abandoned_dictionary, sort };

  u32 rank_by_dictionary();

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
