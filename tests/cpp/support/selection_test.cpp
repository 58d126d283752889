#include "core/support/selection.hpp"

#include "fixtures.hpp"

TEST_CASE("a selection has exactly its count") {
  for (const size_t population : {1, 2, 255, 256, 257, 5000}) {
    for (const size_t count : {size_t{0}, population / 3, population}) {
      const Selection selection(population, count, Random(population));
      size_t chosen = 0;
      for (size_t i = 0; i < population; ++i) chosen += selection.contains(i);
      CHECK(chosen == count);
    }
  }
}

TEST_CASE("each index, and each pair, is selected as often as in a fair draw") {
  constexpr size_t kDraws = 4000;
  for (const size_t population : {10, 1000}) {
    const double rows = static_cast<double>(population), half = (rows / 2 - 1) / (rows - 1);
    // Neighbours in a line and in a column of the square, and the two ends.
    for (const size_t other : {size_t{1}, size_t{32} % population, population - 1}) {
      double once = 0, both = 0;
      for (size_t seed = 0; seed < kDraws; ++seed) {
        const Selection selection(population, population / 2, Random(seed));
        once += selection.contains(other),
            both += selection.contains(other) && selection.contains(0);
      }
      CHECK(std::fabs(once / kDraws - 0.5) < 0.03);
      CHECK(std::fabs(both / kDraws - 0.5 * half) < 0.03);
    }
  }
}
