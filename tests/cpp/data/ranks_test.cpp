#include "core/data/ranks.hpp"
#include "fixtures.hpp"

#include <numeric>
#include <set>

TEST_CASE("a rank is a value's position among the distinct values, and 0 if it is missing") {
  Random random(2);
  const Runtime runtime;
  // Few distinct values take the dictionary, and many the radix sort, in parts if rows are many.
  using Shape = std::pair<size_t, size_t>;
  for (const auto& [count, distinct] :
       {Shape{3000, 3}, {3000, 1'000'000}, {70'001, 30'000}, {70'001, 1'000'000'000}}) {
    std::vector<Numbers> X{random_values(count, distinct, random)};
    Numbers& x = X[0];
    // Neighbouring doubles share a key, and so do far outliers.
    for (size_t i = 5; distinct > 3 && i + 2 < count; i += 300)
      x[i] = std::nextafter(x[i - 1], kInfinity), x[i + 1] = -1e30 * x[i + 1];
    x[0] = kMissing, x[1] = -kInfinity, x[2] = -0.0, x[3] = 0, x[4] = 1e300;
    const std::set<double> set(x.begin() + 1, x.end());
    const Numbers sorted(set.begin(), set.end());
    std::vector<u32> rows(x.size()), expected{0}, found(x.size());
    std::iota(rows.begin(), rows.end(), 0u);
    for (size_t i = 1; i < x.size(); ++i) {
      expected.push_back(
          static_cast<u32>(std::upper_bound(sorted.begin(), sorted.end(), x[i]) - sorted.begin()));
    }

    ThreadPool pool(runtime, 0);
    const RankMatrix ranks(table_of(X), {0}, pool);
    ranks.view().for_each(0, {rows.data(), rows.size()},
                          [&](size_t i, u32 rank) { found[i] = rank; });

    CHECK(found == expected);
  }
}
