#include "core/support/radix_sort.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace vectorforge;

TEST_CASE("radix_sort orders items by key and keeps equal keys in their first order") {
  std::mt19937_64 random(1);
  // The sizes and key widths reach insertion sort, one to four passes, and the cache-sized parts.
  for (const size_t count : {0, 1, 24, 25, 3'000, 100'001}) {
    for (const int key_bits : {1, 7, 14, 22, 23, 32}) {
      CAPTURE(count);
      CAPTURE(key_bits);
      std::vector<u64> items(count), spare(count);
      for (size_t i = 0; i < count; ++i)
        items[i] = keyed(static_cast<u32>(random() >> (64 - key_bits)), i);
      std::vector<u64> expected = items;
      std::stable_sort(expected.begin(), expected.end(),
                       [](u64 a, u64 b) { return key_of(a) < key_of(b); });

      const u64* sorted = radix_sort(items.data(), spare.data(), count, key_bits);

      CHECK(std::equal(expected.begin(), expected.end(), sorted));
    }
  }
}
