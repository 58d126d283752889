#include "core/support/arithmetic.hpp"

#include "fixtures.hpp"

TEST_CASE("the core's log and exp agree with the C library's to rounding") {
  Random random(1);
  Numbers powers(1001);
  for (double& power : powers) power = (random.fraction() - 0.5) * 1400;
  Numbers values = powers;
  choose_kernels().exponentiate({values.data(), values.size()});
  for (size_t i = 0; i < powers.size(); ++i) {
    CHECK(std::fabs(values[i] / std::exp(powers[i]) - 1) < 1e-15);
    CHECK(std::fabs(portable_log(values[i]) / std::log(values[i]) - 1) < 1e-15);
  }
}

TEST_CASE("a wide mean keeps what a sum of doubles would lose") {
  WideMean mean(1e17);
  mean.add(1e17, 1), mean.add(3, 2), mean.add(-1e17, 1);
  CHECK(mean.result() == 1.5);
}

TEST_CASE("fractions are compared exactly") {
  const u128 large = u128{1} << 100;
  CHECK(compare({large + 1, 3}, {large, 3}) > 0);
  CHECK(compare({large, u64{1} << 40}, {large * 3, u64{3} << 40}) == 0);
}
