// The sorts and selections of the quantile losses must notice that a call has been cancelled.
#include "core/criteria/registry.hpp"
#include "core/objectives/registry.hpp"
#include "core/tree/ordering.hpp"
#include "core/tree/splitter.hpp"
#include "fixtures.hpp"

namespace {

constexpr size_t kRows = kMostValuesUninterrupted + 1;

// Many random targets, and a pool whose next poll is due and cancels the call.
struct Cancelled {
  Cancelled() { std::this_thread::sleep_for(std::chrono::milliseconds(120)); }

  Random random{1};
  const Numbers y = random_values(kRows, 1'000'000, random);
  const Target target{labels_of(y), Mode::regression};
  const Runtime runtime{1, [] { throw InputError("cancelled"); }, {}};
  ThreadPool pool{runtime, 0};
};

}  // namespace

TEST_CASE("the quantile that an objective starts from can be interrupted") {
  for (const char* loss : {"quantile", "absolute_error", "huber"}) {
    Cancelled call;
    Parameters parameters(find_learner("GradientBoosting")->parameters,
                          record_of({{"loss", loss}}));
    const ScoredRows rows{call.y.size(), call.y.data(), nullptr, {}, {}};
    CHECK_REFUSES(
        read_objective(parameters, call.target)->initial_scores(rows, {}, call.pool.caller()),
        "cancelled");
  }
}

TEST_CASE("the sort of a node's targets can be interrupted") {
  // The targets are equal, so the search ends after the sort and nothing else could be interrupted.
  const std::vector<Numbers> X{Numbers(kRows, 1)};
  Table table = table_of(X);
  const Schema schema = Schema::learn(table);
  const Labels labels({labels_of(X[0])}, table.rows, Mode::regression);
  const Runtime patient;
  ThreadPool pool(patient, 0);
  const TrainingSet data(table, schema, labels, pool);
  TreeOptions options;
  options.criterion = make_criterion({"quantile"});
  Sample sample(labels.target(), {}, table.rows);
  std::vector<SearchScratch> scratch(1);
  const BuildContext context{data,    options, choose_kernels(), sample,
                             scratch, 0,       data.ranks.view()};
  IndexView view{{sample.rows.data(), sample.rows.size()}, 0, Random(0), {}};
  Arena arena;
  Split split;
  Cancelled call;
  CHECK_REFUSES(options.criterion->make_splitter()->best_split(context, view, call.pool.caller(),
                                                               arena, split),
                "cancelled");
}
