// These tests run over the registry, so a new criterion gets them without being named here.
#include "core/criteria/registry.hpp"
#include "core/tree/statistics.hpp"
#include "fixtures.hpp"

TEST_CASE("a stump has the least loss of any cut, and its gain is the loss that it removes") {
  Random random(3);
  const std::vector<Numbers> X{random_values(60, 12, random)};
  Numbers y = random_values(60, 3, random);
  for (double& value : y) ++value;
  const Numbers weights = random_values(60, 4, random);

  for (const std::string& name : criterion_names()) {
    if (name == "log_rank")
      continue;  // Each node has a hazard of its own, so losses do not add up.
    CAPTURE(name);
    const char* mode = make_criterion({name})->has_classes() ? "classification" : "regression";
    const auto grow = [&](int depth, const Numbers& row_weights) {
      Record parameters =
          record_of({{"criterion", name.c_str()}, {"mode", mode}, {"max_depth", depth}});
      if (name == "quantile") parameters.numbers("quantile") = {0.3};
      if (name == "misclassification") parameters.texts("splitter") = {"optimal"};
      return fit("DecisionTree", parameters, X,
                 {labels_of(y), labels_of(row_weights, Role::weight)})
          .ensemble.trees[0];
    };
    // The loss of one leaf over the rows with x in (low, high], which no split search touches.
    const auto leaf_loss = [&](double low, double high) {
      Numbers part = weights;
      for (size_t i = 0; i < part.size(); ++i) part[i] *= X[0][i] > low && X[0][i] <= high;
      const FlatTree leaf = grow(0, part);
      return std::ldexp(leaf.leaf_losses[0], leaf.weight_exponent);
    };
    double least = kInfinity;
    for (double cut = 0; cut < 11; ++cut)
      least = std::min(least, leaf_loss(-1, cut) + leaf_loss(cut, 11));

    const FlatTree stump = grow(1, weights);

    REQUIRE(stump.leaf_count() == 2);
    CHECK(stump.leaf_losses[0] + stump.leaf_losses[1] == doctest::Approx(least).epsilon(1e-10));
    CHECK(stump.gains[0] == doctest::Approx(leaf_loss(-1, 11) - least).epsilon(1e-9));
  }
}
