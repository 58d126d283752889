#include "core/tree/partitioner.hpp"
#include "core/tree/pruning.hpp"
#include "fixtures.hpp"

TEST_CASE("a threshold separates its two values, however close or large") {
  const double above_one = std::nextafter(1.0, 2.0);
  const std::pair<double, double> pairs[] = {{1, 2},
                                             {above_one, std::nextafter(above_one, 2.0)},
                                             {1e308, 1.7e308},
                                             {5, kInfinity},
                                             {-kInfinity, kInfinity}};
  for (const auto& [below, above] : pairs) {
    CHECK(threshold_between(below, above) >= below);
    CHECK(threshold_between(below, above) < above);
  }
}

TEST_CASE("a weighted quantile is that of the values repeated") {
  const Runtime runtime;
  ThreadPool pool(runtime, 0);
  Random random(5);
  WeightedValues values;
  Numbers repeated;
  for (const double value : random_values(30, 1000, random)) {
    values.emplace_back(value, static_cast<i64>(1 + random.below(4)));
    repeated.insert(repeated.end(), static_cast<size_t>(values.back().second), value);
  }
  std::sort(repeated.begin(), repeated.end());
  const double size = static_cast<double>(repeated.size());
  for (size_t k = 0; k < repeated.size(); ++k) {
    CHECK(weighted_quantile(values, (static_cast<double>(k) + 0.5) / size, pool.caller()) ==
          repeated[k]);
  }
  values = {{1, 2}, {4, 1}, {9, 1}};
  CHECK(weighted_quantile(values, 0.5, pool.caller()) == 2.5);
}

TEST_CASE("pruning takes the weakest link first") {
  const Numbers y{0, 2, 10, 14};
  const Model model = fit("DecisionTree", {}, {{1, 2, 3, 4}}, {labels_of(y)});
  // The three splits remove sums of squares of 2, 8 and 121, from 4 rows.
  const std::vector<PruningStep> path = Pruner(model.ensemble.trees[0], false).path();
  const double alphas[] = {0, 0.5, 2, 30.25};
  REQUIRE(path.size() == 4);
  for (size_t k = 0; k < 4; ++k) {
    CHECK(path[k].alpha == doctest::Approx(alphas[k]));
    CHECK(path[k].leaves == 4 - k);
  }
}
