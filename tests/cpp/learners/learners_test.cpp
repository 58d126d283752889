// These tests run over the registry, so a new learner or parameter gets them without being named.
#include "core/io/storage.hpp"
#include "core/resampling/bagging.hpp"
#include "fixtures.hpp"

#include <set>

namespace {

Model fit_random(const Learner& learner, Record parameters) {
  Random random(6);
  const std::vector<Numbers> X{random_values(100, 9, random), random_values(100, 9, random)};
  const Numbers y = random_values(100, 3, random);
  return fit(learner.name, std::move(parameters), X, {labels_of(y)});
}

}  // namespace

TEST_CASE("every learner fits with its defaults, and its model survives a round trip") {
  const std::vector<Numbers> rows{{0, 4, 8, kMissing}, {7, 2, kMissing, 1}};
  for (const Learner& learner : learners()) {
    CAPTURE(learner.name);
    const Model model = fit_random(learner, {});
    const std::string bytes = pack(to_record(model));
    const Model loaded = from_record(unpack(bytes));
    CHECK(loaded.type == learner.name);
    CHECK(pack(to_record(loaded)) == bytes);
    CHECK(query(loaded, "value", rows) == query(model, "value", rows));
  }
}

TEST_CASE("every learner refuses an unknown name, and checks each parameter of its table") {
  for (const Learner& learner : learners()) {
    CAPTURE(learner.name);
    CHECK_REFUSES(fit_random(learner, record_of({{"max_dept", 3}})), "no parameter \"max_dept\"");
    for (const Parameter& row : learner.parameters) {
      CAPTURE(row.name);
      if (row.name == "n_jobs" || row.name == "warm_start") continue;  // the hosts check these
      Record parameters;
      // These are read only if another parameter calls for them.
      const char* loss = learner.boosts_gradients ? "loss" : "criterion";
      if (row.name == "quantile")
        parameters = record_of({{loss, "quantile"}, {"mode", "regression"}});
      if (row.name == "huber_quantile")
        parameters = record_of({{loss, "huber"}, {"mode", "regression"}});
      if (row.name == "validation_fraction") parameters = record_of({{"early_stopping_rounds", 1}});
      parameters.texts(row.name) = {"nonsense"};
      CHECK_REFUSES(fit_random(learner, parameters), (row.name + " must be").c_str());
    }
  }
}

TEST_CASE("a draw without replacement has no repeats, and each tree has its own") {
  Parameters parameters(find_learner("RandomForest")->parameters,
                        record_of({{"max_samples", 0.9}}));
  const RowSampler sampler(parameters, 50, false);
  const std::vector<u64> drawn = sampler.indices(3);
  CHECK(std::set<u64>(drawn.begin(), drawn.end()).size() == 45);
  CHECK(*std::max_element(drawn.begin(), drawn.end()) < 50);
  CHECK(sampler.indices(3) == drawn);
  CHECK(sampler.indices(4) != drawn);
}
