#pragma once

#include "../support/buffer.hpp"
#include "../support/team.hpp"
#include "table.hpp"

namespace vectorforge {

// A table as dense ranks, which keep all that a split search needs of it in half the space.
// Rank 0 is a missing value, and a category's rank is its code plus one.
//
// Columns are cut into tiles of equal width, and a tile is row-major: one cache line then serves
// several features of a row, however scattered a node's rows are.
class RankMatrix {
 public:
  RankMatrix(const Table& table, Team& team);

  const u32* data() const { return ranks_.data(); }
  size_t stride() const { return stride_; }
  size_t offset(size_t feature) const { return columns_[feature].offset; }
  u32 highest(size_t feature) const { return columns_[feature].highest; }
  u32 highest() const { return highest_; }

  // One feature's ranks for some rows.
  void gather(size_t feature, Span<const u32> rows, u32* out) const;

 private:
  struct Placement {
    size_t offset;
    u32 highest;
  };

  void encode_columns(const Table& table, Team& team);
  void transpose_blocks(size_t tiles, Team& team);

  Buffer<u32> ranks_;
  std::vector<Placement> columns_;
  size_t stride_, tile_size_;
  int block_bits_;
  u32 highest_ = 0;
};

}  // namespace vectorforge
