#include "column_encoder.hpp"

#include "../support/radix_sort.hpp"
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

SortKey::SortKey(Numbers sample, size_t rows) {
  // Enough bits to make equal keys rare, in two radix passes where that is possible.
  const int row_bits = bit_width(rows);
  bits_ = row_bits <= 14 ? 2 * std::clamp(row_bits, 7, 11) : std::min(32, row_bits + 10);
  if (!sample.empty()) centre_ = sample[sample.size() / 2];
  for (double& value : sample) value = std::fabs(value - centre_);
  std::sort(sample.begin(), sample.end());
  sample.erase(sample.begin(), std::upper_bound(sample.begin(), sample.end(), 0.0));
  if (sample.empty()) sample = {1};
  knee_ = std::min(sample[sample.size() / 4], 1e300);
  const double reach = 8 * sample[(sample.size() - 1) * 99 / 100];
  const u64 span = bit_cast<u64>(reach + knee_) - bit_cast<u64>(knee_);
  shift_ = std::max(0, bit_width(span) - (bits_ - 1));
}

void SortKey::encode(const double* values, size_t count, u32* keys) const {
  const SortKey key = *this;
  const u64 half = u64{1} << (bits_ - 1), knee_bits = bit_cast<u64>(knee_);
  for (size_t i = 0; i < count; ++i) {
    const double offset = values[i] - key.centre_;
    const u64 distance = bit_cast<u64>(std::fabs(offset) + key.knee_) - knee_bits;
    const u64 steps = std::min(distance >> key.shift_, half - 1);
    const u64 negative = static_cast<u64>(bit_cast<i64>(offset) >> 63);
    const u64 present = -u64{offset == offset};
    keys[i] = static_cast<u32>((half + ((steps ^ negative) - negative)) & present);
  }
}

ColumnEncoder::ColumnEncoder(const Column& column, size_t rows, BlockedColumn out)
    : column_(column), rows_(rows), out_(out) {
  if (has_levels(column.kind)) return;
  Numbers sample = sorted_sample(column, rows);
  method_ = repeats_itself(sample) ? Method::dictionary : Method::sort;
  key_ = SortKey(std::move(sample), rows);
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

u32 ColumnEncoder::finish(EncoderScratch& scratch, Worker& worker) {
  if (method_ == Method::codes) return highest_code_;
  if (method_ == Method::dictionary) return rank_by_dictionary();
  if (method_ == Method::abandoned_dictionary) {
    method_ = Method::sort;
    for (size_t first = 0; first < rows_; first += out_.block_rows()) read_block(first);
  }
  return rank_by_sorting(scratch, worker);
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

u32 ColumnEncoder::rank_by_sorting(EncoderScratch& scratch, Worker& worker) {
  const BlockedColumn out = out_;
  u64* items = scratch.items.reserve(rows_);
  size_t count = 0;
  for (size_t first = 0; first < rows_; first += out.block_rows()) {
    const u32* keys = &out[first];
    for (size_t i = 0, size = std::min(out.block_rows(), rows_ - first); i < size; ++i) {
      items[count] = keyed(keys[i], first + i);
      count += keys[i] != 0;
    }
  }
  worker.tick(rows_);
  items = radix_sort(items, scratch.spare.reserve(rows_), count, key_.bits());
  worker.tick(rows_);

  // Ranks are scattered into the array that the sort has finished with, which is far more compact
  // than the column's blocks.
  u64* free = items == scratch.items.data() ? scratch.spare.data() : scratch.items.data();
  u32* ranks = new (free) u32[rows_];
  if (count < rows_) std::fill_n(ranks, rows_, 0u);
  constexpr size_t kAhead = 32;
  u32 rank = 0;
  for (size_t i = 0, fetched = 0; i < count;) {
    size_t end = i + 1;
    if (end == count || key_of(items[end]) != key_of(items[i])) {
      if (i + kAhead < count) __builtin_prefetch(ranks + index_of(items[i + kAhead]), 1);
      ranks[index_of(items[i++])] = ++rank;
      continue;
    }
    while (end < count && key_of(items[end]) == key_of(items[i])) ++end;
    // Where one key repeats, the next ones tend to, and their values lie all over memory.
    for (fetched = std::max(fetched, end); fetched < std::min(count - 1, end + 8 * kAhead);
         ++fetched) {
      if (key_of(items[fetched]) != key_of(items[fetched + 1])) continue;
      __builtin_prefetch(column_.address(index_of(items[fetched])));
      __builtin_prefetch(column_.address(index_of(items[fetched + 1])));
    }
    rank = rank_run({items + i, end - i}, rank, ranks, scratch);
    worker.tick(end - i);
    i = end;
  }
  for (size_t first = 0; first < rows_; first += out.block_rows()) {
    std::copy_n(ranks + first, std::min(out.block_rows(), rows_ - first), &out[first]);
  }
  return rank;
}

// Equal keys need not be equal values, so the values themselves decide.
u32 ColumnEncoder::rank_run(Span<const u64> run, u32 rank, u32* ranks, EncoderScratch& scratch) {
  const double first = column_.at(index_of(run[0]));
  bool all_equal = true;
  for (const u64 item : run) {
    all_equal &= column_.at(index_of(item)) == first;
    ranks[index_of(item)] = rank + 1;
  }
  if (all_equal) return rank + 1;

  auto& values = scratch.run;
  values.clear();
  for (const u64 item : run) values.emplace_back(column_.at(index_of(item)), index_of(item));
  std::sort(values.begin(), values.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t i = 0; i < values.size(); ++i) {
    rank += i == 0 || values[i].first != values[i - 1].first;
    ranks[values[i].second] = rank;
  }
  return rank;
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
