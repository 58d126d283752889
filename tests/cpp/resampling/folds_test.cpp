#include "core/resampling/folds.hpp"

#include "core/resampling/draw.hpp"
#include "fixtures.hpp"

#include <numeric>

namespace {

std::vector<bool> draw(size_t population, size_t count, u64 seed, size_t first, size_t size) {
  std::vector<bool> drawn(size);
  draw_indices(population, count, Random(seed), first, size,
               [&](size_t i, bool is_drawn) { drawn[i] = is_drawn; });
  return drawn;
}

// 300 rows, of which every tenth has class 1 and every seventh has no weight.
struct Rows {
  Rows() {
    for (size_t row = 0; row < 300; ++row)
      y.push_back(row % 10 == 0), given.push_back(row % 7 != 0);
  }
  Labels labels() const { return {{labels_of(y)}, y.size(), Mode::classification}; }
  Weights weights() const { return Weights::from(given); }
  size_t positives(const std::vector<u32>& rows) const {
    return static_cast<size_t>(
        std::count_if(rows.begin(), rows.end(), [&](u32 row) { return y[row] == 1; }));
  }
  bool is_divided_by(const Fold& fold) const {
    std::vector<u32> all;
    std::merge(fold.training.begin(), fold.training.end(), fold.held_out.begin(),
               fold.held_out.end(), std::back_inserter(all));
    return all == weighted_rows(weights(), y.size());
  }

  Numbers y, given;
  const Runtime runtime;
  ThreadPool pool{runtime, 0};
};

}  // namespace

TEST_CASE("a draw has exactly its count, and a part of it agrees with the whole") {
  for (const size_t population : {1, 2, 255, 256, 257, 5000}) {
    for (const size_t count : {size_t{0}, size_t{1}, population / 3, population}) {
      const std::vector<bool> whole = draw(population, count, population, 0, population);
      CHECK(static_cast<size_t>(std::count(whole.begin(), whole.end(), true)) == count);
      const size_t first = population / 3, size = population / 2;
      const std::vector<bool> part = draw(population, count, population, first, size);
      CHECK(
          std::equal(part.begin(), part.end(), whole.begin() + static_cast<std::ptrdiff_t>(first)));
    }
  }
}

TEST_CASE("each index, and each pair, is drawn about as often as in a fair draw") {
  constexpr size_t kDraws = 4000;
  for (const size_t population : {10, 1000}) {
    const double rows = static_cast<double>(population), half = (rows / 2 - 1) / (rows - 1);
    for (const size_t other : {size_t{1}, size_t{256} % population, population - 1}) {
      double once = 0, both = 0;
      for (size_t seed = 0; seed < kDraws; ++seed) {
        const std::vector<bool> drawn = draw(population, population / 2, seed, 0, population);
        once += drawn[other], both += drawn[other] && drawn[0];
      }
      CHECK(std::fabs(once / kDraws - 0.5) < 0.03);
      CHECK(std::fabs(both / kDraws - 0.5 * half) < 0.03);
    }
  }
}

TEST_CASE("folds hold out each row of positive weight once, and share out each class evenly") {
  Rows rows;
  const Labels labels = rows.labels();
  const Folds folds(labels, rows.weights(), 5, 5, Dealing::stratified, Random(1),
                    rows.pool.caller());
  REQUIRE(folds.size() == 5);
  Numbers times_held(300);
  for (const Fold& fold : folds.all()) {
    CHECK(rows.is_divided_by(fold));
    for (const u32 row : fold.held_out) ++times_held[row];
    CHECK(rows.positives(fold.held_out) >= 4);  // of 25
    CHECK(rows.positives(fold.held_out) <= 6);
  }
  CHECK(times_held == rows.given);
  CHECK(Folds(labels, rows.weights(), 5, 5, Dealing::stratified, Random(2), rows.pool.caller())[0]
            .held_out != folds[0].held_out);
  CHECK(
      Folds(labels, rows.weights(), 1000, 1000, Dealing::stratified, Random(1), rows.pool.caller())
          .size() == 257);
}

TEST_CASE("a held-out share has that share of each class, and leaves a row of each to train on") {
  Rows rows;
  const Fold fifth = hold_out(rows.labels(), rows.weights(), 0.2, Random(1), rows.pool.caller());
  CHECK(rows.is_divided_by(fifth));
  CHECK(rows.positives(fifth.held_out) == 5);
  CHECK(fifth.held_out.size() == 5 + 46);
  CHECK(hold_out(rows.labels(), rows.weights(), 0.9999, Random(1), rows.pool.caller())
            .training.size() == 2);
  CHECK_REFUSES(hold_out(rows.labels(), rows.weights(), 0.001, Random(1), rows.pool.caller()),
                "too few rows");
}

TEST_CASE("no fold divides a group, or learns from a row as late as one that it holds out") {
  Rows rows;
  Random random(4);
  const Numbers groups = random_values(300, 40, random), times = random_values(300, 25, random);
  for (const int roles : {1, 2, 3}) {
    CAPTURE(roles);
    Labels labels = rows.labels();
    if (roles & 1) labels.groups = groups;
    if (roles & 2) labels.times = times;
    std::vector<Fold> folds =
        Folds(labels, rows.weights(), 4, 4, Dealing::stratified, Random(1), rows.pool.caller())
            .all();
    CHECK(folds.size() == 4);
    Numbers times_held(300);
    for (const Fold& fold : folds) {
      for (const u32 row : fold.held_out) ++times_held[row];
    }
    CHECK(*std::max_element(times_held.begin(), times_held.end()) == 1);
    folds.push_back(hold_out(labels, rows.weights(), 0.2, Random(1), rows.pool.caller()));
    CHECK(folds.back().held_out.size() == doctest::Approx(51).epsilon(0.3));
    for (const Fold& fold : folds) {
      size_t clashes = 0;
      for (const u32 held : fold.held_out) {
        for (const u32 learned : fold.training)
          clashes += (roles & 1 && groups[held] == groups[learned]) ||
                     (roles & 2 && times[learned] >= times[held]);
      }
      CHECK(clashes == 0);
      CHECK(std::min(fold.training.size(), fold.held_out.size()) > 10);
    }
  }
}
