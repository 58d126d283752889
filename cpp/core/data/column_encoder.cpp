#include "column_encoder.hpp"

#include "../support/random.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A sorted sample of the column's finite values. It affects only speed: the ranks are exact
// whatever it holds.
Numbers sorted_sample(const Column& column, size_t rows) {
  const double root = std::sqrt(static_cast<double>(rows));
  Numbers sample;
  const size_t size = static_cast<size_t>(rows < 8192 ? root / 2 + 1 : root);
  sample.reserve(size);
  Random random(rows);
  for (size_t i = 0; i < size; ++i) {
    const double value = column.at(i * (rows / size) + random.below(rows / size));
    if (std::isfinite(value)) sample.push_back(value);
  }
  std::sort(sample.begin(), sample.end());
  return sample;
}

// Guesses whether the column has few distinct values. A sample of sqrt(n) from d equally common
// values repeats about n / 2d of them.
bool repeats_itself(const Numbers& sample) {
  size_t repeated = 0, copies = 0;
  for (size_t i = 1; i < sample.size(); ++i) {
    if (sample[i] != sample[i - 1]) continue;
    ++copies;
    repeated += i == 1 || sample[i] != sample[i - 2];
  }
  return repeated >= 6 || 4 * copies >= 3 * sample.size();
}

}  // namespace

inline Dictionary::Slot& Dictionary::probe(u64 bits) {
  size_t i = ((bits ^ bits >> 32) * 0x9e3779b97f4a7c15) >> shift_;
  while (slots_[i].bits != bits && slots_[i].id != 0) i = (i + 1) & (slots_.size() - 1);
  return slots_[i];
}

void Dictionary::grow() {
  slots_.assign(std::max<size_t>(512, slots_.size() * 4), Slot{bit_cast<u64>(kMissing), 0});
  shift_ = 65 - bit_width(slots_.size());
  for (u32 id = 1; id < values_.size(); ++id) {
    probe(bit_cast<u64>(values_[id])) = {bit_cast<u64>(values_[id]), id};
  }
}

bool Dictionary::encode(const double* values, size_t count, u32* ids, size_t limit) {
  if (slots_.empty()) grow();
  for (size_t i = 0; i < count; ++i) {
    const double value = values[i] + 0.0;  // -0.0 becomes 0.0
    Slot& slot = probe(bit_cast<u64>(value));
    ids[i] = slot.id;
    if (slot.id != 0 || std::isnan(value)) continue;
    if (values_.size() > limit) return false;
    ids[i] = static_cast<u32>(values_.size());
    slot = {bit_cast<u64>(value), ids[i]};
    values_.push_back(value);
    if (values_.size() * 4 > slots_.size()) grow();
  }
  return true;
}

std::vector<u32> Dictionary::ranks() const {
  std::vector<u32> order(values_.size()), ranks(values_.size());
  std::iota(order.begin(), order.end(), 0u);
  std::sort(order.begin() + 1, order.end(), [&](u32 a, u32 b) { return values_[a] < values_[b]; });
  for (u32 rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

ColumnEncoder::ColumnEncoder(const Column& column, size_t rows, BlockedColumn out)
    : column_(column), rows_(rows), out_(out) {
  if (has_levels(column.kind)) return;
  Numbers sample = sorted_sample(column, rows);
  method_ = repeats_itself(sample) ? Method::dictionary : Method::sort;
  // Enough bits to make equal keys rare, in two radix passes where that is possible.
  const int row_bits = bit_width(rows);
  key_ = SortKey(std::move(sample),
                 row_bits <= 14 ? 2 * std::clamp(row_bits, 7, 11) : std::min(32, row_bits + 10));
}

void ColumnEncoder::read_block(size_t first) {
  if (method_ == Method::abandoned_dictionary) return;
  double values[size_t{1} << kMaxBlockBits];
  const size_t count = std::min(out_.block_rows(), rows_ - first);
  column_.read(first, count, values);
  u32* keys = &out_[first];
  if (method_ == Method::sort) {
    key_.encode(values, count, keys);
  } else if (method_ == Method::dictionary) {
    const size_t limit = std::min<size_t>(rows_ / 8 + 16, 1 << 16);
    if (!dictionary_.encode(values, count, keys, limit)) method_ = Method::abandoned_dictionary;
  } else {
    for (size_t i = 0; i < count; ++i) {
      keys[i] = values[i] >= 0 ? static_cast<u32>(values[i]) + 1 : 0;
      highest_code_ = std::max(highest_code_, keys[i]);
    }
  }
}

int ColumnEncoder::sort_key_bits() {
  if (method_ == Method::abandoned_dictionary) {
    method_ = Method::sort;
    for (size_t first = 0; first < rows_; first += out_.block_rows()) read_block(first);
  }
  return method_ == Method::sort ? key_.bits() : 0;
}

u32 ColumnEncoder::finish(EncoderScratch& scratch, Worker& worker) {
  if (method_ == Method::codes) return highest_code_;
  if (method_ == Method::dictionary) return rank_by_dictionary();
  return rank_keys(column_, rows_, out_, sort_key_bits(), scratch, worker);
}

u32 ColumnEncoder::rank_by_dictionary() {
  const std::vector<u32> ranks = dictionary_.ranks();
  for (size_t first = 0; first < rows_; first += out_.block_rows()) {
    for (u32& id : Span<u32>{&out_[first], std::min(out_.block_rows(), rows_ - first)}) {
      id = ranks[id];
    }
  }
  return static_cast<u32>(ranks.size() - 1);
}

u32 rank_column(const Column& column, size_t rows, u32* out, EncoderScratch& scratch,
                Worker& worker) {
  const BlockedColumn blocks{out, kMaxBlockBits, size_t{1} << kMaxBlockBits};
  ColumnEncoder encoder(column, rows, blocks);
  for (size_t first = 0; first < rows; first += blocks.block_rows()) {
    encoder.read_block(first);
    worker.tick(blocks.block_rows());
  }
  return encoder.finish(scratch, worker);
}

}  // namespace vectorforge
