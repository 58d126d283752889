#include "core/data/limits.hpp"

#include "core/support/random.hpp"
#include "fixtures.hpp"

TEST_CASE("a value's place among limits is that of a binary search") {
  Random random(1);
  const Numbers odd{-kInfinity, -1.7e308, -0.0, 0.0, 5e-324, 1, 1.7e308, kInfinity};
  const auto draw = [&](size_t kind) {
    const double unit = random.fraction();
    if (random.below(20) == 0) return odd[random.below(odd.size())];
    return kind == 0   ? unit
           : kind == 1 ? 1e9 + unit * 1e-6
                       : std::ldexp(unit - 0.5, static_cast<int>(random.below(600)) - 300);
  };
  for (size_t trial = 0; trial < 90; ++trial) {
    Numbers limits(trial * trial / 10), values{kMissing};
    for (double& limit : limits)
      values.push_back(limit = draw(trial % 3)), values.push_back(draw(trial % 3));
    values.insert(values.end(), odd.begin(), odd.end());
    std::sort(limits.begin(), limits.end());
    std::vector<u32> found(values.size()), expected{0};
    Limits(limits).locate(values.data(), values.size(), found.data());
    for (size_t i = 1; i < values.size(); ++i)
      expected.push_back(static_cast<u32>(
          1 + std::lower_bound(limits.begin(), limits.end(), values[i]) - limits.begin()));
    CHECK(found == expected);
  }
}
