// A coalition takes its features from an explained row, and the others from a background row. That
// mixture reaches a leaf only if the two rows *match*, which is when no slot is failed by both. Let
// the explained row fail a slots, and the background row b. Then each of the b gains the share
// a! (b - 1)! / (a + b)! of the leaf's value, and each of the a loses (a - 1)! b! / (a + b)!.
//
// There are two ways to sum this over the background.
//
// Matching finds the matches of each explained row with bit sets, 64 background rows at a time. It
// serves any depth, and matches become rare as paths grow.
//
// A table serves every pattern at once, from the counts of the background's patterns, as in Woodelf
// (Nadel and Wettenstein). Of d slots, let q(S) be the number of background rows that fail none
// outside S, and w(s) = s! (d - s - 1)! / d!, or 0 if s is -1 or d. Over the subsets S of P, let
// M(P) be the sum of w(|S| - 1) q(S), and K(P) that of (w(|S| - 1) + w(|S|)) q(S). Then slot i of
// a row that passes P gets M(P) - K(P without i). Each of q, M and K takes d 2^d / 2 additions.
//
// Wherever a table is possible, both ways count in whole numbers of one unit. So they agree to the
// bit, and a row's values do not depend on which other rows are explained with it.
#include "shap_leaves.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostTableSlots = 16;
constexpr double kUnit = 720720;  // the least common multiple of 1 to kMostTableSlots

// For each byte of a pattern, its bits as numbers, and how many are set.
struct PatternBytes {
  alignas(64) double bits[256][8] = {};
  u8 sizes[256] = {};

  constexpr PatternBytes() {
    for (size_t i = 0; i < 256 * 8; ++i) {
      if (i / 8 >> i % 8 & 1) bits[i / 8][i % 8] = 1, ++sizes[i / 8];
    }
  }
};
constexpr PatternBytes kBytes;

// Replaces each element by the sum of those whose index is a subset of its own.
template <class T>
void sum_subsets(T* values, size_t size) {
  size_t step = 1;
  for (; 4 * step <= size; step *= 4) {
    for (T* block = values; block < values + size; block += 4 * step) {
      for (T* at = block; at < block + step; ++at) {
        const T none = at[0], low = at[step] + none, high = at[2 * step];
        at[step] = low, at[2 * step] = high + none, at[3 * step] += high + low;
      }
    }
  }
  for (size_t i = 0; step < size && i < step; ++i) values[step + i] += values[i];
}

// Calls visit(row, pattern) for each row, on a path of up to 16 slots.
template <class Visit>
void for_each_pattern(const PathPatterns& path, size_t slots, Visit visit) {
  const u8 *low = path.plane(0), *high = path.plane(slots > 8);
  const size_t rows = path.rows;
  if (slots > 8) {
    for (size_t r = 0; r < rows; ++r) visit(r, size_t{low[r]} | size_t{high[r]} << 8);
  } else {
#pragma GCC unroll 4
    for (size_t r = 0; r < rows; ++r) visit(r, size_t{low[r]});
  }
}

}  // namespace

void LeafShares::add_leaf(size_t slots, double value) {
  if (slots == 0 || value == 0) return;
  slots_ = slots, scale_ = value / (kUnit * static_cast<double>(background_.rows));
  const size_t size = divide_up(slots, 8) * 4 * height_;
  if (sums_.size() < size) sums_.resize(size);
  explained_.update_planes(), background_.update_planes();
  prefers_table() ? add_from_table() : add_by_matching();
}

void LeafShares::take(size_t slot, double* totals) {
  if (slot / 2 * height_ >= sums_.size()) return;
  Pair* sums = &sums_[slot / 2 * height_];
  const size_t rows = explained_.rows;
  if (slot % 2) {
#pragma GCC unroll 4
    for (size_t r = 0; r < rows; ++r) totals[r] += sums[r][1], sums[r][1] = 0;
  } else {
    // The other slot of the pair is deeper, and so is clear already.
#pragma GCC unroll 4
    for (size_t r = 0; r < rows; ++r) totals[r] += sums[r][0], sums[r] = Pair{};
  }
}

const double* LeafShares::orderings(size_t a) {
  if (orderings_.size() <= a) orderings_.resize(a + 1);
  std::vector<double>& own = orderings_[a];
  for (size_t b = own.size(); b <= slots_; ++b) {
    const double before = b ? own.back() * static_cast<double>(b) : kUnit;
    own.push_back(before / static_cast<double>(a + b + 1));
  }
  return own.data();
}

// The costs are rough times in nanoseconds.
bool LeafShares::prefers_table() const {
  if (slots_ > kMostTableSlots) return false;
  const double slots = static_cast<double>(slots_), rows = static_cast<double>(explained_.rows),
               others = static_cast<double>(background_.rows);
  double matches = others;
  for (size_t slot = 0; slot < slots_; ++slot) matches *= 0.65;
  const double table = 0.25 * slots * static_cast<double>(size_t{1} << slots_) + 0.5 * others;
  return table + 0.3 * slots * rows < rows * (4 + others / 100 + 3 * matches);
}

// Element P of the table is M(P) and K(P).
void LeafShares::make_table() {
  const size_t size = size_t{1} << slots_;
  // Neighbouring rows have separate counts, so that one addition need not wait for the last.
  const size_t copies = 16 * size <= background_.rows ? 4 : 1, last = copies - 1;
  u32* counts = counts_.reserve(copies * size);
  std::fill_n(counts, copies * size, 0);
  for_each_pattern(background_, slots_,
                   [=](size_t r, size_t pattern) { ++counts[(r & last) * size + pattern]; });
  for (size_t i = size; i < copies * size; ++i) counts[i & (size - 1)] += counts[i];
  sum_subsets(counts, size);

  Pair weights[kMostTableSlots + 1];
  double before = 0;
  for (size_t s = 0; s <= slots_; ++s) {
    const double own = s < slots_ ? orderings(s)[slots_ - s - 1] : 0;
    weights[s] = Pair{before, before + own}, before = own;
  }
  Pair* table = table_.reserve(size);
  for (size_t set = 0; set < size; ++set)
    table[set] = weights[kBytes.sizes[set & 255] + kBytes.sizes[set >> 8]] *
                 static_cast<double>(counts[set]);
  sum_subsets(table, size);
}

template <size_t Pairs>
void LeafShares::add_expanded(const Pair* table) {
  if constexpr (Pairs < kMostTableSlots / 2) {
    if (2 * Pairs < slots_) return add_expanded<Pairs + 1>(table);
  }
  for_each_pattern(explained_, slots_,
                   [table, sums = sums_.data(), height = height_](size_t r, size_t pattern) {
#pragma GCC unroll 8
                     for (size_t k = 0; k < Pairs; ++k)
                       sums[k * height + r] += table[pattern * Pairs + k];
                   });
}

void LeafShares::add_from_table() {
  make_table();
  const size_t size = size_t{1} << slots_, pairs = divide_up(slots_, 2);
  const Pair last_scale{scale_, slots_ % 2 ? 0 : scale_};
  const auto shares = [=, table = table_.data(), scale = Pair{scale_, scale_}](size_t pattern,
                                                                               size_t k) {
    const size_t passed = pattern ^ (size - 1);
    const Pair without{table[passed & ~(size_t{1} << 2 * k)][1],
                       table[passed & ~(size_t{2} << 2 * k)][1]};
    return (table[passed][0] - without) * (k + 1 < pairs ? scale : last_scale);
  };
  if (2 * size <= explained_.rows) {
    Pair* expanded = expanded_.reserve(size * pairs);
    for (size_t pattern = 0; pattern < size; ++pattern) {
      for (size_t k = 0; k < pairs; ++k) expanded[pattern * pairs + k] = shares(pattern, k);
    }
    add_expanded<1>(expanded);
  } else {
    for_each_pattern(explained_, slots_,
                     [=, sums = sums_.data(), height = height_](size_t r, size_t pattern) {
                       for (size_t k = 0; k < pairs; ++k)
                         sums[k * height + r] += shares(pattern, k);
                     });
  }
  worker_.tick(background_.rows + slots_ * (size + explained_.rows));
}

// For each four slots and each pattern of them, `passing_` has the background rows that match it.
void LeafShares::add_by_matching() {
  const size_t words = background_.words, planes = divide_up(slots_, 8);
  u64* sets = passing_.reserve(planes * 32 * words);
  for (size_t first = 0; first < 8 * planes; first += 4, sets += 16 * words) {
    std::fill_n(sets, words, ~u64{0});
    sets[words - 1] >>= 64 * words - background_.rows;
    for (size_t slot = first, known = 1; slot < std::min(first + 4, slots_); ++slot, known *= 2) {
      const u64* failing = background_.failing(slot);
      for (u64* set = sets; set < sets + known * words; set += words) {
        for (size_t w = 0; w < words; ++w) set[known * words + w] = set[w] & ~failing[w];
      }
    }
  }
  worker_.tick(planes * (32 * words + explained_.rows));
  planes == 1 ? match_rows<1>() : planes == 2 ? match_rows<2>() : match_rows<0>();
}

// `Planes` is their number, or 0 for any.
template <size_t Planes>
void LeafShares::match_rows() {
  const size_t planes = Planes ? Planes : divide_up(slots_, 8), words = background_.words;
  const u8 *own = explained_.plane(0), *theirs = background_.plane(0);
  const size_t own_step = 64 * explained_.words, their_step = 64 * words;
  const u64* passing = passing_.data();
  const auto bits = [](u8 pattern, size_t k) {
    return Pair{kBytes.bits[pattern][2 * k], kBytes.bits[pattern][2 * k + 1]};
  };
  u64* matches = matches_.reserve(65 * words);
  u32* matched = matched_rows_.reserve(64);
  Pair few_gains[Planes ? 4 * Planes : 1];
  Pair* const gains = Planes ? few_gains : gains_.reserve(4 * planes);

  for (size_t first = 0; first < explained_.rows; first += 64) {
    // The rows that have a match are listed first, without a branch, since it would be
    // unpredictable.
    size_t count = 0, work = 64 * planes * words;
    for (size_t r = first, end = std::min(explained_.rows, r + 64); r < end; ++r) {
      u64 any = 0;
      for (size_t w = 0; w < words; ++w) {
        u64 set = ~u64{0};
#pragma GCC unroll 2
        for (size_t p = 0; p < planes; ++p) {
          const size_t pattern = own[p * own_step + r];
          set &= passing[(32 * p + pattern % 16) * words + w] &
                 passing[(32 * p + 16 + pattern / 16) * words + w];
        }
        any |= matches[count * words + w] = set;
      }
      matched[count] = static_cast<u32>(r), count += any != 0;
    }

    for (size_t i = 0; i < count; ++i) {
      const size_t r = matched[i];
      size_t a = 0;
      for (size_t p = 0; p < planes; ++p) a += kBytes.sizes[own[p * own_step + r]];
      // A row that fails no slot has no loss to share, so any weights will do for it.
      const double *gain_of = orderings(a), *loss_of = orderings(a - (a > 0));
      double loss = 0;
#pragma GCC unroll 8
      for (size_t k = 0; k < 4 * planes; ++k) gains[k] = Pair{};
      for_each_bit(matches + i * words, words, [&](size_t other) {
        size_t b = 0;
        for (size_t p = 0; p < planes; ++p) b += kBytes.sizes[theirs[p * their_step + other]];
        const double gain = gain_of[b - (b > 0)];
        loss += loss_of[b], work += planes;
#pragma GCC unroll 8
        for (size_t k = 0; k < 4 * planes; ++k)
          gains[k] += gain * bits(theirs[k / 4 * their_step + other], k % 4);
      });
      Pair* sums = &sums_[r];
      const size_t height = height_;
      const double scale = scale_;
#pragma GCC unroll 8
      for (size_t k = 0; k < 4 * planes; ++k)
        sums[k * height] += (gains[k] - loss * bits(own[k / 4 * own_step + r], k % 4)) * scale;
    }
    worker_.tick(work);
  }
}

}  // namespace vectorforge
