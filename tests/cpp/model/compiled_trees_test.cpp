#include "core/model/prediction.hpp"
#include "fixtures.hpp"

TEST_CASE("a queried model compiles its trees once, and a copy of them is compiled afresh") {
  Random random(1);
  const std::vector<Numbers> X{random_values(600, 50, random), random_values(600, 9, random)};
  const Numbers y = random_values(600, 20, random);
  const Model model = fit("GradientBoosting", record_of({{"ntrees", 40}}), X, {labels_of(y)});
  query(model, "value", X);
  const auto kept = compile_for(model.ensemble, 40, 600);
  REQUIRE(static_cast<bool>(kept));
  CHECK((compile_for(model.ensemble, 40, 600) == kept));

  const Ensemble copy = model.ensemble;
  const auto first = compile_for(copy, 40, 600);
  CHECK((first != kept));
  CHECK((compile_for(copy, 40, 600) != first));
}
