#include "core/histogram/gradient_sum.hpp"

#include "fixtures.hpp"

TEST_CASE("a run of short sums that just fits widens to the sum of its rows") {
  const GradientSum::Layout layout(1'000'000'000);
  for (const auto& [gradient, hessian] :
       {std::pair<i64, i64>{-511, 1}, {511, 1}, {0, 512}, {-3, 40}}) {
    const i64 rows = ShortSum::kRows - 1;
    ShortSum runs[3] = {};
    for (i64 i = 0; i < rows; ++i)
      runs[1] += ShortSum(gradient, hessian), runs[2] += ShortSum(gradient, hessian);
    GradientSum totals[3] = {};
    ShortSum::add_to(totals, {runs, 3}, layout);
    CHECK(totals[0].is_empty());
    for (const GradientSum total : {totals[1], totals[2]}) {
      CHECK(total.gradient() == gradient * rows);
      CHECK(layout.hessian(total) == hessian * rows);
      CHECK(layout.rows(total) == static_cast<size_t>(rows));
    }
  }
}
