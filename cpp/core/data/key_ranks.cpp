// A long column is dealt into parts by the top bits of its keys, and each part is ranked in the
// cache. Dealing the rows a second time then finds each one's rank, so no pass jumps about memory.
#include "key_ranks.hpp"

#include "../support/radix_sort.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Up to this many rows are sorted as one part.
constexpr size_t kMaxRowsInOnePart = 16384;
// Two radix passes sort keys of this many bits.
constexpr int kBitsInPart = 22;
constexpr size_t kKeysInCacheLine = 16, kItemsInCacheLine = 8;

// Calls visit(row, key) for every row in order. `key` is a reference.
template <class Visit>
void for_each_key(BlockedColumn keys, size_t rows, Visit visit) {
  const size_t step = keys.block_rows();
  for (size_t first = 0; first < rows; first += step) {
    // The hardware does not foresee the jump from one block to the next.
    for (size_t i = 0; first + 3 * step <= rows && i < step; i += kKeysInCacheLine)
      __builtin_prefetch(&keys[first + 2 * step] + i);
    u32* block = &keys[first];
    const size_t size = std::min(step, rows - first);
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) visit(first + i, block[i]);
  }
}

// Hands out the ranks, in ascending order.
class Ranker {
 public:
  Ranker(const Column& column, EncoderScratch& scratch, Worker& worker)
      : column_(column), values_(scratch.run), worker_(worker) {}

  u32 highest() const { return highest_; }

  // Calls set(index, rank) for each of some sorted (key, index) items. row_of(index) is its row.
  template <class RowOf, class Set>
  void rank(Span<const u64> sorted, RowOf row_of, Set set) {
    const size_t last = sorted.size - 1;
    const auto ties_with_next = [&](size_t i) { return key_of(sorted[i] ^ sorted[i + 1]) == 0; };
    for (size_t i = 0, fetched = 0; i < sorted.size;) {
      u32 rank = highest_;
      for (; i < last && !ties_with_next(i); ++i) set(index_of(sorted[i]), ++rank);
      highest_ = rank;
      size_t end = i + 1;
      while (end <= last && ties_with_next(end - 1)) ++end;
      // Where one key repeats, the next ones tend to, and their values lie all over memory.
      for (fetched = std::max(fetched, end); fetched < std::min(last, end + 256); ++fetched) {
        if (!ties_with_next(fetched)) continue;
        __builtin_prefetch(column_.address(row_of(index_of(sorted[fetched]))));
        __builtin_prefetch(column_.address(row_of(index_of(sorted[fetched + 1]))));
      }
      rank_run(sorted.first(end).after(i), row_of, set);
      i = end;
    }
    worker_.tick(sorted.size);
  }

 private:
  // Equal keys need not be equal values, so the values themselves decide.
  template <class RowOf, class Set>
  void rank_run(Span<const u64> run, RowOf row_of, Set set) {
    const auto value_of = [&](u64 item) { return column_.at(row_of(index_of(item))); };
    const double first = run.size > 1 ? value_of(run[0]) : 0;
    bool all_equal = true;
    for (const u64 item : run.after(1)) all_equal &= value_of(item) == first;
    worker_.tick(run.size);
    if (all_equal) {
      ++highest_;
      for (const u64 item : run) set(index_of(item), highest_);
      return;
    }
    values_.clear();
    for (const u64 item : run) values_.emplace_back(value_of(item), index_of(item));
    std::sort(values_.begin(), values_.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (size_t i = 0; i < values_.size(); ++i) {
      highest_ += i == 0 || values_[i].first != values_[i - 1].first;
      set(values_[i].second, highest_);
    }
  }

  const Column& column_;
  std::vector<std::pair<double, u32>>& values_;
  Worker& worker_;
  u32 highest_ = 0;
};

}  // namespace

u32 rank_keys(const Column& column, size_t rows, BlockedColumn keys, int key_bits,
              EncoderScratch& scratch, Worker& worker) {
  Ranker ranker(column, scratch, worker);
  u64* items = scratch.items.reserve(rows + 2 * kItemsInCacheLine);
  if (rows <= kMaxRowsInOnePart) {
    size_t count = 0;
    for_each_key(keys, rows, [&](size_t row, u32 key) {
      items[count] = keyed(key, row);
      count += key != 0;
    });
    ranker.rank(
        {radix_sort(items, scratch.spare.reserve(rows), count, key_bits), count},
        [](u32 row) { return row; }, [keys](u32 row, u32 rank) { keys[row] = rank; });
    return ranker.highest();
  }

  // Part 0 has the missing values, and part p the keys above (p - 1) << shift, up to p << shift.
  const int shift = std::min(kBitsInPart, key_bits - 4);
  const u64 mask = (u64{1} << shift) - 1;
  const auto part_of = [=](u32 key) { return (key + mask) >> shift; };
  std::vector<u32> starts((size_t{1} << (key_bits - shift)) + 2);
  for_each_key(keys, rows, [=, sizes = &starts[1]](size_t, u32 key) { ++sizes[part_of(key)]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<u32> cursors;
  const auto deal = [&](auto visit) {
    cursors = starts;
    for_each_key(keys, rows, [=, next = cursors.data()](size_t row, u32& key) {
      u64* item = items + next[part_of(key)]++;
      __builtin_prefetch(item + 2 * kItemsInCacheLine);
      visit(row, key, *item);
    });
    worker.tick(rows);
  };
  deal([](size_t row, u32 key, u64& item) { item = keyed(key, row); });
  for (size_t p = 1; p + 1 < starts.size(); ++p) {
    const size_t count = starts[p + 1] - starts[p];
    u64 *dealt = items + starts[p], *part = scratch.part.reserve(count);
    for (size_t i = 0; i < count; ++i) part[i] = (((dealt[i] >> 32) - 1) & mask) << 32 | i;
    // An item's rank replaces all of it, since its row is read only before that.
    ranker.rank(
        {radix_sort(part, scratch.spare.reserve(count), count, shift), count},
        [=](u32 i) { return index_of(dealt[i]); },
        [=](u32 i, u32 rank) { dealt[i] = keyed(rank, 0); });
  }
  deal([](size_t, u32& key, u64 item) { key = key_of(item); });
  return ranker.highest();
}

}  // namespace vectorforge
