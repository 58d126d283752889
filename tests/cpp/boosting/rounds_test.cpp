#include "core/boosting/rounds.hpp"

#include "core/objectives/registry.hpp"
#include "fixtures.hpp"

namespace {

using Ending = std::pair<size_t, size_t>;  // the rounds that ran, and the best of them

// Runs the loop over validation losses that are given from round 0 on.
Ending run(const Numbers& losses, StoppingRule rule, size_t first = 0, size_t interrupted_at = 0) {
  const auto objective = make_objective("squared_error", Target(Numbers{0, 1}));
  History history(*objective, {});
  const auto grow = [&](size_t round) { history.validation.push_back({losses[round]}); };
  grow(0);
  EarlyStopping stopping(rule, first);
  const size_t rounds = run_rounds(losses.size() - 1, grow, history, stopping,
                                   [&](size_t round) { return round != interrupted_at; });
  return {rounds, stopping.best()};
}

}  // namespace

TEST_CASE("early stopping waits for its patience, and keeps the first of the best rounds") {
  const Numbers losses{9, 5, 3, 4, 3, 2, 6, 6, 6, 1};
  CHECK(run(losses, {2}) == Ending{4, 2});
  CHECK(run(losses, {3}) == Ending{8, 5});
  CHECK(run(losses, {4}) == Ending{9, 9});
}

TEST_CASE("without a patience every round runs, and the last is kept") {
  CHECK(run({1, 2, 3, 4}, {}) == Ending{3, 3});
}

TEST_CASE("a gain within the tolerance is kept but earns no more rounds") {
  const Numbers losses{100, 50, 49.9, 49.8, 49.7, 10};
  CHECK(run(losses, {3, 0.01}) == Ending{4, 4});
  CHECK(run(losses, {3, 0.003}) == Ending{5, 5});
  CHECK(run(losses, {3, 0, 1}) == Ending{4, 1});
}

TEST_CASE("no round before the first that counts is the best, or uses up the patience") {
  CHECK(run({1, 2, 3, 4, 5, 6, 7}, {2}, 3) == Ending{5, 3});
}

TEST_CASE("looking back, a fit goes on while a round beats any of the last few") {
  const Numbers losses{9, 5, 3, 4, 3.5, 3.8, 3.9, 1};
  CHECK(run(losses, {2, 0, 0, false, true}) == Ending{6, 6});
  CHECK(run(losses, {1, 0, 0, false, true}) == Ending{3, 3});
}

TEST_CASE("an observer can end the rounds") { CHECK(run({9, 8, 7, 6}, {5}, 0, 2) == Ending{2, 2}); }
