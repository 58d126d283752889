#include "core/metrics/metrics.hpp"

#include <doctest/doctest.h>

using namespace vectorforge;
using doctest::Approx;
using doctest::Contains;

namespace {

// Owns the memory of the vectors that it makes, as a host does.
class Host {
 protected:
  MetricVector numbers(Numbers values) {
    const Numbers& kept = numbers_.emplace_back(std::move(values));
    MetricVector vector;
    vector.column.data = kept.data();
    vector.column.stride = sizeof(double);
    vector.rows = kept.size();
    return vector;
  }

  MetricVector booleans(Numbers values) {
    MetricVector vector = numbers(std::move(values));
    vector.is_boolean = true;
    return vector;
  }

  MetricVector texts(Texts levels, std::vector<i32> codes) {
    const std::vector<i32>& kept = codes_.emplace_back(std::move(codes));
    MetricVector vector;
    vector.column.data = kept.data();
    vector.column.stride = sizeof(i32);
    vector.column.storage = Storage::int32;
    vector.column.kind = Kind::category;
    vector.column.levels = std::move(levels);
    vector.rows = kept.size();
    return vector;
  }

  MetricVector factor(Texts levels, std::vector<i32> codes) {
    MetricVector vector = texts(std::move(levels), std::move(codes));
    vector.is_declared = true;
    return vector;
  }

 private:
  std::deque<Numbers> numbers_;
  std::deque<std::vector<i32>> codes_;
};

double score(const std::string& name, MetricVector y_true, MetricVector y_pred,
             std::optional<MetricVector> weights = {}, std::optional<MetricVector> positive = {}) {
  return compute_metric(name, {{y_true, y_pred, weights, positive}}).numbers("score").at(0);
}

Record confusion(MetricVector y_true, MetricVector y_pred) {
  return compute_metric("confusion_matrix", {{y_true, y_pred, {}, {}}});
}

}  // namespace

TEST_CASE_FIXTURE(Host, "regression metrics equal their definitions, at any scale") {
  CHECK(score("mse", numbers({1, 2}), numbers({1, 5})) == 4.5);
  CHECK(score("rmse", numbers({0, 0}), numbers({3, -3})) == 3);
  for (const double unit : {1.0, 1e-300, 1e300}) {
    CHECK(score("r2", numbers({0, unit, 2 * unit}), numbers({0, unit, unit})) == Approx(0.5));
  }
  // The weighted mean is 1, the total sum of squares 12, and the residual one 4.
  CHECK(score("r2", numbers({0, 4, kInfinity}), numbers({0, 2, 0}), numbers({3, 1, 0})) ==
        Approx(2. / 3));
  CHECK(score("r2", numbers({1, 1}), numbers({1, 1})) == 1);
  CHECK(score("r2", numbers({1, 1}), numbers({1, 2})) == 0);
}

TEST_CASE_FIXTURE(Host, "a mean over a million rows keeps its precision") {
  const double mse = score("mse", numbers(Numbers(1'000'001, 0.1)), numbers(Numbers(1'000'001)));
  CHECK(std::fabs(mse / (0.1 * 0.1) - 1) < 1e-14);
}

TEST_CASE_FIXTURE(Host, "class metrics equal their definitions") {
  const MetricVector y_true = numbers({0, 0, 1, 1, 1}), y_pred = numbers({0, 1, 1, 0, 0});
  CHECK(score("accuracy", y_true, y_pred) == 0.4);
  CHECK(score("accuracy", y_true, y_pred, numbers({4, 1, 2, 1, 0})) == 0.75);
  CHECK(score("precision", y_true, y_pred) == 0.5);
  CHECK(score("recall", y_true, y_pred) == Approx(1. / 3));
  CHECK(score("f1", y_true, y_pred) == Approx(0.4));
  CHECK(score("macro_recall", y_true, y_pred) == Approx(5. / 12));
  CHECK(score("recall", y_true, y_pred, {}, texts({"0"}, {0})) == 0.5);
  CHECK_THROWS_WITH(score("recall", y_true, y_pred, {}, numbers({7})), Contains("the classes are"));
  CHECK(confusion(y_true, y_pred).numbers("counts") == Numbers{1, 1, 2, 1});
}

TEST_CASE_FIXTURE(Host, "declared classes come first, and the others are sorted") {
  CHECK(confusion(numbers({10, -0.0}), numbers({2, 0})).texts("label") == Texts{"0", "2", "10"});
  CHECK(confusion(numbers({10, 2}), texts({"2"}, {0, 0})).texts("label") == Texts{"10", "2"});
  Record mixed =
      confusion(texts({"z", "high", "a"}, {0, 1, 2}), factor({"low", "unused", "high"}, {0, 2, 2}));
  CHECK(mixed.texts("label") == Texts{"low", "high", "a", "z"});
  CHECK(mixed.numbers("level") == Numbers{3, 5, 2, 0});

  MetricVector durations = texts({"10 days", "2 days"}, {0, 1});
  durations.level_ranks = {1, 0};
  CHECK(confusion(durations, durations).texts("label") == Texts{"2 days", "10 days"});
}

TEST_CASE_FIXTURE(Host, "labels of different types match by value or by spelling") {
  CHECK(confusion(booleans({1, 0}), numbers({1, 0})).texts("label") == Texts{"0", "1"});
  CHECK(score("accuracy", booleans({1, 0}), texts({"TRUE", "0"}, {0, 1})) == 0.5);
  CHECK(score("accuracy", numbers({1. / 3}), factor({"0.333333333333333"}, {0})) == 1);

  MetricVector even = texts({"9007199254740992"}, {0}), odd = texts({"9007199254740993"}, {0});
  even.level_values = odd.level_values = {0x1p53};
  CHECK(score("accuracy", even, odd) == 0);
  CHECK(score("accuracy", even, numbers({0x1p53})) == 1);
}

TEST_CASE_FIXTURE(Host, "with one class, the default positive is the second level or else 1") {
  CHECK(score("recall", factor({"b", "a"}, {1}), texts({"a"}, {0})) == 1);
  CHECK(score("recall", factor({"a", "b"}, {0}), texts({"a"}, {0})) == 0);
  CHECK(score("recall", numbers({1}), numbers({1})) == 1);
  CHECK(score("recall", numbers({0}), numbers({0})) == 0);
  CHECK_THROWS_WITH(score("recall", numbers({2}), numbers({2})), Contains("but one class"));
}

TEST_CASE_FIXTURE(Host, "bad input is an error that names the argument") {
  const MetricVector two = numbers({1, 2});
  CHECK_THROWS_WITH(score("mse", two, numbers({1})), "y_true has 2 values, but y_pred has 1");
  CHECK_THROWS_WITH(score("mse", numbers({}), numbers({})), Contains("are empty"));
  CHECK_THROWS_WITH(score("mse", two, texts({"a"}, {0, 0})), "y_pred must hold numbers");
  for (const MetricVector& gap :
       {numbers({1, kMissing}), texts({"a"}, {0, -1}), texts({"a", ""}, {0, 1})}) {
    CHECK_THROWS_WITH(score("accuracy", gap, two), Contains("y_true has a missing value"));
  }
  for (const Numbers& weights : {Numbers{1}, {0, 0}, {1, -1}, {1, kMissing}, {1, kInfinity}}) {
    CHECK_THROWS_WITH(score("r2", two, two, numbers(weights)), Contains("sample_weight"));
  }
  CHECK_THROWS_WITH(score("f1", two, two, {}, two), "positive must be one label");
}

TEST_CASE("confusion_stats checks a matrix and scores each class") {
  Record matrix;
  matrix.numbers("counts") = {1, 3, 0, 0};
  matrix.numbers("shape") = {2, 2};
  matrix.texts("row_labels") = {"a", "b"};
  Record stats = confusion_stats(matrix);
  CHECK(stats.numbers("accuracy") == Numbers{0.25});
  CHECK(stats.numbers("precision") == Numbers{1, 0});
  CHECK(stats.numbers("recall") == Numbers{0.25, 0});
  CHECK(stats.numbers("f1") == Numbers{0.4, 0});

  matrix.texts("column_labels") = {"b", "a"};
  CHECK_THROWS_WITH(confusion_stats(matrix), Contains("the same classes"));
  matrix.numbers("shape") = {1, 4};
  CHECK_THROWS_WITH(confusion_stats(matrix), Contains("square matrix"));
}
