// The bins of a dense table, row by row, so that one cache line serves all features of a row.
#pragma once

#include "bins.hpp"

namespace vectorforge {

// Adding a row to a histogram takes one store to memory for each byte of the row, and stores are
// what limits its speed. So features of few bins share a byte, or *lane*, as its digits. A lane's
// joint sums are unfolded into those of its features afterwards.
class RowTiles {
 public:
  // The table must have its columns and offsets, and outlive this.
  RowTiles(const BinnedTable& table, size_t features, size_t rows, ThreadPool& pool);

  size_t lanes() const { return lanes_.size(); }
  size_t tiles() const { return tiles_.size(); }
  // The sums that a histogram needs room for: the table's, and then the joint ones.
  size_t size() const { return size_; }

  // Sets the sums of a tile's lanes to those of the rows.
  void sum_tile(size_t tile, Span<const u32> rows, RowSums sums, GradientSum* histogram,
                Worker& worker) const;
  // Sets the sums of the features that share lanes, and spoils the joint sums.
  void unfold(GradientSum* histogram) const;

 private:
  // A feature whose rows have `count` bins, from `least` on.
  struct Digit {
    u32 feature;
    size_t least, count;
  };
  struct Lane {
    std::vector<Digit> digits;  // the least significant first
    size_t cells, offset = 0;   // of its sums in a histogram
  };
  // Some lanes whose sums fit in the first-level cache together.
  struct Tile {
    size_t first, width;
    const u8* cells;
  };

  void plan_lanes(size_t features);
  void fill_tiles(ThreadPool& pool);

  const BinnedTable& table_;
  const size_t rows_;
  size_t size_;
  std::vector<Lane> lanes_;
  std::vector<Tile> tiles_;
  Buffer<u8> bytes_;
  mutable std::vector<std::vector<ShortSum>> runs_;  // for each worker; all zero between uses
};

}  // namespace vectorforge
