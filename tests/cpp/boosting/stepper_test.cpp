#include "core/boosting/stepper.hpp"

#include "core/criteria/registry.hpp"
#include "core/objectives/registry.hpp"
#include "fixtures.hpp"

namespace {

constexpr size_t kRows = 200;

// A table whose every fourth row is held out, with `shift` added to the y of those.
struct Bench {
  Bench(const std::string& loss, double shift) {
    Random random(3);
    X = {random_values(kRows, 20, random), random_values(kRows, 7, random)};
    y = random_values(kRows, 4, random);
    for (u32 row = 0; row < kRows; ++row) {
      y[row] += 1 + X[0][row] * X[1][row] + (row % 4 ? 0 : shift);
      (row % 4 ? fold.training : fold.held_out).push_back(row);
    }
    schema = Schema::learn(table = table_of(X));
    labels.emplace(std::vector{labels_of(y)}, kRows, Mode::regression);
    data.emplace(
        table, schema, *labels,
        [this, loss] {
          Parameters parameters(find_learner("GradientBoosting")->parameters, {});
          return make_objective(loss, parameters, labels->target());
        },
        kMaxBins, nullptr, pool);
    options.tree.criterion = make_criterion({"squared_error"});
    options.tree.max_depth = 3, options.tree.mtry = 2, options.learning_rate = 0.3;
  }
  Stepper stepper() { return {*data, fold, {}, Random(1), false, pool.caller()}; }
  std::vector<FlatTree> grow(Stepper& stepper) { return stepper.grow(options, 0.5, pool.caller()); }

  const Runtime runtime;
  ThreadPool pool{runtime, 0};
  std::vector<Numbers> X;
  Numbers y;
  Fold fold;
  Table table;
  Schema schema;
  std::optional<Labels> labels;
  std::optional<BoostingData> data;
  BoosterOptions options;
};

}  // namespace

TEST_CASE("the y of held-out rows has no part in a stepper's scores") {
  for (const char* loss : {"squared_error", "huber", "absolute_error", "poisson"}) {
    CAPTURE(loss);
    Bench plain(loss, 0), shifted(loss, 50);
    Stepper a = plain.stepper(), b = shifted.stepper();
    for (size_t round = 0; round < 10; ++round) plain.grow(a), shifted.grow(b);
    CHECK(a.rows().scores == b.rows().scores);
  }
}

TEST_CASE("a round draws its share of the training rows") {
  Bench bench("squared_error", 0);
  Stepper stepper = bench.stepper();
  const auto draw = [&](double share) {
    const Span<const u32> drawn = stepper.next_draw(share, bench.pool.caller()).drawn;
    return std::vector<u32>(drawn.begin(), drawn.end());
  };
  const std::vector<u32> first = draw(0.5);
  CHECK(first.size() == 75);
  CHECK(std::includes(bench.fold.training.begin(), bench.fold.training.end(), first.begin(),
                      first.end()));
  bench.grow(stepper);
  CHECK(draw(0.5) != first);
  CHECK(draw(1) == bench.fold.training);
}

TEST_CASE("replaying rounds gives every row the scores, and the next round, of growing them") {
  Bench bench("huber", 0);
  Stepper grown = bench.stepper(), replayed = bench.stepper();
  for (size_t round = 0; round < 5; ++round)
    replayed.replay(bench.grow(grown), bench.pool.caller());
  CHECK(replayed.rows().scores == grown.rows().scores);
  bench.grow(grown), bench.grow(replayed);
  CHECK(replayed.rows().scores == grown.rows().scores);
}
