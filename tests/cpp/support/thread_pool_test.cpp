#include "fixtures.hpp"

namespace {
const Runtime kThreeThreads{3, {}, {}};
constexpr size_t kMuchWork = 1'000'000;
}  // namespace

TEST_CASE("a pool runs every step of nested loops once") {
  ThreadPool pool(kThreeThreads, kMuchWork);
  REQUIRE(pool.size() == 3);
  std::vector<int> runs(400);
  pool.for_each(pool.caller(), 20, [&](Worker& worker, size_t i) {
    pool.for_each(worker, 20, [&](Worker&, size_t j) { ++runs[20 * i + j]; });
  });
  CHECK(runs == std::vector<int>(400, 1));
}

TEST_CASE("a small job starts no thread") { CHECK(ThreadPool(kThreeThreads, 100).size() == 1); }

TEST_CASE("an exception in a spawned task reaches the caller") {
  ThreadPool pool(kThreeThreads, kMuchWork);
  const auto spawn = [&](Worker&) { pool.spawn([](Worker&) { throw InputError("from a task"); }); };
  CHECK_REFUSES(pool.run(spawn), "from a task");
}
