// The training table with each value replaced by its rank within its column.
#pragma once

#include "key_ranks.hpp"

namespace vectorforge {

// A non-owning view of a RankMatrix, or of a copy of some of its rows.
class RankView {
 public:
  struct Placement {
    size_t offset;
    u32 highest;
    u32 original;  // this column, or an earlier one that has the same ranks
  };

  const u32* data() const { return data_; }
  size_t stride() const { return stride_; }
  size_t offset(size_t feature) const { return columns_[feature].offset; }
  u32 highest(size_t feature) const { return columns_[feature].highest; }
  u32 highest() const { return highest_; }
  // Twins are columns with the same ranks, such as x and log(x). Short tables have none on record.
  bool has_twins() const { return has_twins_; }
  bool are_twins(size_t a, size_t b) const { return columns_[a].original == columns_[b].original; }
  bool is_cached() const { return is_cached_; }

  // Calls visit(i, rank) with one feature's rank in each of the rows.
  template <class Visit>
  void for_each(size_t feature, Span<const u32> rows, Visit visit) const {
    constexpr size_t kAhead = 48;
    const u32* column = data_ + offset(feature);
    const size_t stride = stride_;
    size_t i = 0;
    for (; !is_cached_ && i + kAhead < rows.size; ++i) {
      __builtin_prefetch(column + rows[i + kAhead] * stride);
      visit(i, column[rows[i] * stride]);
    }
    for (; i < rows.size; ++i) visit(i, column[rows[i] * stride]);
  }

  // Copies some rows into `copy`, where they become rows 0, 1, 2 and so on. The matrix must have
  // only one tile.
  RankView renumber(Span<const u32> rows, Buffer<u32>& copy, bool fits_in_cache) const;

 private:
  friend class RankMatrix;

  const u32* data_ = nullptr;
  const Placement* columns_ = nullptr;
  size_t stride_ = 0;
  u32 highest_ = 0;
  bool is_cached_ = false, has_twins_ = false;
};

// A table as dense ranks, which keep all that a split search needs of it in half the space.
// Rank 0 is a missing value, and a category's rank is its code plus one.
//
// Columns are cut into tiles of equal width, and a tile is row-major: one cache line then serves
// several features of a row, however scattered a node's rows are.
class RankMatrix {
 public:
  // Ranks the `wanted` columns, which are ascending. A view must not be asked for any other.
  RankMatrix(const Table& table, const std::vector<u32>& wanted, ThreadPool& pool);

  // Makes a column span the ranks up to `highest`, which rows on other shards may have.
  void extend(size_t feature, u32 highest) {
    columns_[feature].highest = highest, highest_ = std::max(highest_, highest);
  }

  RankView view() const;
  bool is_one_tile() const { return stride_ == columns_.size(); }

 private:
  // The column at this place among the wanted ones, until the blocks are transposed.
  BlockedColumn blocked_column(size_t place) const;
  void encode_columns(const Table& table, const std::vector<u32>& wanted, ThreadPool& pool);
  void find_twins(const std::vector<u32>& wanted, size_t rows, ThreadPool& pool);
  void transpose_blocks(size_t tiles, ThreadPool& pool);

  Buffer<u32> ranks_;
  std::vector<RankView::Placement> columns_;
  size_t stride_ = 0, tile_size_ = 0;
  int block_bits_;
  u32 highest_ = 0;
  bool has_twins_ = false;
};

}  // namespace vectorforge
