#include "ranks.hpp"

#include "../support/kernels/kernels.hpp"
#include "column_encoder.hpp"

#include <array>
#include <map>

namespace vectorforge {

namespace {
constexpr size_t kMaxTileWidth = 64;
// With fewer rows, searching a twin costs less than finding it.
constexpr size_t kMinRowsForTwins = 4096;
}  // namespace

RankMatrix::RankMatrix(const Table& table, const std::vector<u32>& wanted, ThreadPool& pool)
    : columns_(table.columns.size()),
      block_bits_(std::min(kMaxBlockBits, bit_width(table.rows - 1))) {
  const size_t count = wanted.size(), block_rows = size_t{1} << block_bits_;
  if (count == 0) return;
  const size_t tiles = divide_up(count, kMaxTileWidth);
  stride_ = tiles == 1 ? count : divide_up(divide_up(count, tiles), kLanes) * kLanes;
  tile_size_ = divide_up(table.rows, block_rows) * block_rows * stride_;
  // A vector load of the last row's last features reads a little past them.
  std::fill_n(ranks_.reserve(tiles * tile_size_ + kLanes) + tiles * tile_size_, kLanes, 0u);
  for (size_t j = 0; j < count; ++j)
    columns_[wanted[j]].offset = j / stride_ * tile_size_ + j % stride_;

  // Each block of rows is column-major while it is encoded, which avoids a second matrix.
  encode_columns(table, wanted, pool);
  if (table.rows >= kMinRowsForTwins) find_twins(wanted, table.rows, pool);
  transpose_blocks(tiles, pool);
  for (const auto& column : columns_) highest_ = std::max(highest_, column.highest);
}

BlockedColumn RankMatrix::blocked_column(size_t place) const {
  return {ranks_.data() + place / stride_ * tile_size_ + (place % stride_ << block_bits_),
          block_bits_, stride_ << block_bits_};
}

void RankMatrix::encode_columns(const Table& table, const std::vector<u32>& wanted,
                                ThreadPool& pool) {
  const size_t count = wanted.size(), block_rows = size_t{1} << block_bits_;
  const size_t groups = std::min(count, divide_up(count, 16 * pool.size()) * pool.size());
  std::vector<EncoderScratch> scratch(pool.size());
  pool.for_each(pool.caller(), groups, [&](Worker& worker, size_t group) {
    const size_t begin = count * group / groups, end = count * (group + 1) / groups;
    std::vector<ColumnEncoder> encoders;
    encoders.reserve(end - begin);
    for (size_t j = begin; j < end; ++j)
      encoders.emplace_back(table.columns[wanted[j]], table.rows, blocked_column(j));
    for (size_t first = 0; first < table.rows; first += block_rows) {
      for (ColumnEncoder& encoder : encoders) encoder.read_block(first);
      worker.tick(block_rows * encoders.size());
    }
    for (size_t j = begin; j < end; ++j) {
      columns_[wanted[j]].highest = encoders[j - begin].finish(scratch[worker.index], worker);
    }
  });
}

// A column is compared with only one other: the first whose ranks agree with its own in a few rows.
void RankMatrix::find_twins(const std::vector<u32>& wanted, size_t rows, ThreadPool& pool) {
  std::map<std::array<u32, 8>, size_t> first_with;
  std::vector<size_t> candidates(wanted.size());
  for (size_t j = 0; j < wanted.size(); ++j) {
    std::array<u32, 8> probes{columns_[wanted[j]].highest};
    for (size_t k = 1; k < probes.size(); ++k) probes[k] = blocked_column(j)[rows / 8 * k];
    candidates[j] = first_with.emplace(probes, j).first->second;
  }
  pool.for_each(pool.caller(), wanted.size(), [&](Worker& worker, size_t j) {
    const BlockedColumn own = blocked_column(j), other = blocked_column(candidates[j]);
    bool same = candidates[j] != j;
    for (size_t first = 0; same && first < rows; first += own.block_rows()) {
      const size_t size = std::min(own.block_rows(), rows - first);
      same = std::equal(&own[first], &own[first] + size, &other[first]);
      worker.tick(size);
    }
    columns_[wanted[j]].original = wanted[same ? candidates[j] : j];
  });
  for (const u32 feature : wanted) has_twins_ |= columns_[feature].original != feature;
}

void RankMatrix::transpose_blocks(size_t tiles, ThreadPool& pool) {
  constexpr size_t kBlocksPerTask = 16;
  const size_t block_rows = size_t{1} << block_bits_, width = stride_;
  const size_t block_size = block_rows * width, blocks = tiles * tile_size_ / block_size;
  std::vector<Buffer<u32>> copies(pool.size());
  pool.for_each(pool.caller(), divide_up(blocks, kBlocksPerTask), [&](Worker& worker, size_t task) {
    u32* copy = copies[worker.index].reserve(block_size);
    const size_t end = std::min(blocks, (task + 1) * kBlocksPerTask);
    for (size_t i = task * kBlocksPerTask; i < end; ++i) {
      u32* block = ranks_.data() + i * block_size;
      std::memcpy(copy, block, block_size * sizeof(u32));
      for (size_t j = 0; j < width; ++j) {
#pragma GCC unroll 4
        for (size_t row = 0; row < block_rows; ++row) {
          block[row * width + j] = copy[j * block_rows + row];
        }
      }
    }
    worker.tick(kBlocksPerTask * block_size);
  });
}

RankView RankMatrix::view() const {
  RankView view;
  view.data_ = ranks_.data(), view.columns_ = columns_.data();
  view.stride_ = stride_, view.highest_ = highest_, view.has_twins_ = has_twins_;
  return view;
}

RankView RankView::renumber(Span<const u32> rows, Buffer<u32>& copy, bool fits_in_cache) const {
  constexpr size_t kAhead = 16, kChunk = 4;
  const size_t stride = stride_;
  u32* out = copy.reserve(rows.size * stride + kLanes);
  std::fill_n(out + rows.size * stride, kLanes, 0u);
  for (size_t i = 0; i < rows.size; ++i) {
    const u32* ahead = data_ + rows[std::min(i + kAhead, rows.size - 1)] * stride;
    for (size_t j = 0; j < stride; j += 16) __builtin_prefetch(ahead + j);
    __builtin_prefetch(ahead + stride - 1);
    // The last chunk may run past the row's end, where the next row overwrites it.
    const u32* row = data_ + rows[i] * stride;
    for (size_t j = 0; j < stride; j += kChunk) {
      std::memcpy(out + i * stride + j, row + j, kChunk * sizeof(u32));
    }
  }
  RankView view = *this;
  view.data_ = out, view.is_cached_ = fits_in_cache;
  return view;
}

}  // namespace vectorforge
