// Drawing an exact number of rows without replacement, in a way that a cluster can repeat.
#pragma once

#include "../support/random.hpp"

#include <algorithm>

namespace vectorforge {

// How many rows a share of them is. It is at least 1.
inline size_t share_of(size_t rows, double share) {
  return std::max<size_t>(1, static_cast<size_t>(share * static_cast<double>(rows) + 1e-6));
}

// Draws `count` of the indices below `population`, each with the same chance. Calls visit(i, drawn)
// for each i below `size`, where `drawn` says whether index `first + i` is one of them.
//
// Each block of 256 indices gets its share of the count and a random stream of its own. So a worker
// that holds only some of the rows learns of those without going through the others.
template <class Visit>
void draw_indices(size_t population, size_t count, Random random, size_t first, size_t size,
                  Visit visit) {
  constexpr size_t kBlock = 256;
  const size_t last = first + size, rounding = random.below(population);
  const auto drawn_before = [&](size_t index) { return (count * index + rounding) / population; };
  for (size_t begin = first - first % kBlock; begin < last; begin += kBlock) {
    const size_t end = std::min(population, begin + kBlock);
    Random stream = random.derive(Purpose::sampling, begin);
    // Selection sampling: an index is drawn with the chance of those wanted over those left. One
    // random number serves four indices.
    u64 wanted = drawn_before(end) - drawn_before(begin);
    const auto choose = [&](size_t index, u64 bits) {
      const bool is_drawn = ((bits & 0xffff) * (end - index) >> 16) < wanted;
      return wanted -= is_drawn, is_drawn;
    };
    if (begin >= first && begin + kBlock <= last) {
      for (size_t index = begin; index < end; index += 4) {
        const u64 bits = stream.next();
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; ++k) visit(index + k - first, choose(index + k, bits >> 16 * k));
      }
      continue;
    }
    for (u64 index = begin, bits = 0; index < std::min(end, last); ++index, bits >>= 16) {
      if (index % 4 == 0) bits = stream.next();
      const bool is_drawn = choose(index, bits);
      if (index >= first) visit(index - first, is_drawn);
    }
  }
}

// At most `count` of the rows, drawn at random and in their order.
inline std::vector<u32> some_rows(std::vector<u32> rows, size_t count, Random random) {
  if (rows.size() <= count) return rows;
  random.shuffle(Span<u32>{rows.data(), rows.size()});
  rows.resize(count);
  std::sort(rows.begin(), rows.end());
  return rows;
}

}  // namespace vectorforge
