#include "core/data/weights.hpp"
#include "fixtures.hpp"

namespace {
const Numbers kY{5, 3, 5}, kOther{0.5, 1, 2}, kEvents{1, 0, 1};
}

TEST_CASE("labels are grouped by role, in any order") {
  const Labels several({labels_of(kY), labels_of(kY, Role::weight), labels_of(kOther)}, 3,
                       Mode::regression);
  REQUIRE(several.targets.size() == 2);
  CHECK(several.targets[0].at(1) == 3);
  CHECK(several.targets[1].at(1) == 1);
  CHECK(several.weights == kY);
  const Labels censored(
      {labels_of(kEvents, Role::event), labels_of(kY), labels_of(kOther, Role::offset)}, 3,
      Mode::regression);
  CHECK(censored.offsets == kOther);
  CHECK(censored.events == kEvents);
}

TEST_CASE("each role has its own checks") {
  const auto read = [](Role role, const Numbers& values) {
    Labels({labels_of(kY), labels_of(values, role)}, 3, Mode::automatic);
  };
  CHECK_REFUSES(read(Role::weight, {1, -1, 1}),
                "sample_weight must be finite and not negative, but row 2");
  CHECK_REFUSES(read(Role::offset, {1, 1, kMissing}), "offset must be finite, but row 3");
  CHECK_REFUSES(read(Role::event, {2, 0, 1}), "event must be 0 or 1, but row 1");
  CHECK_REFUSES(read(Role::target, {1, kInfinity, 1}), "y has an infinite value in row 2");
  CHECK_REFUSES(read(Role::offset, {1, 1}), "X has 3 rows, but offset has 2 values");
}

TEST_CASE("a learner refuses the labels that it cannot use") {
  const auto fit_with = [](Role role) {
    fit("AdaBoost", {}, {kOther}, {labels_of(kY), labels_of(kEvents, role)});
  };
  CHECK_NOTHROW(fit_with(Role::weight));
  CHECK_REFUSES(fit_with(Role::offset), "AdaBoost takes no offset");
  CHECK_REFUSES(fit_with(Role::event), "AdaBoost takes no survival y");
  CHECK_REFUSES(fit_with(Role::target), "one column of y, but got 2");
}

TEST_CASE("classes are sorted, and each has an example row") {
  const Target target(labels_of(kY), Mode::classification);
  CHECK(target.classes.numbers == Numbers{3, 5});
  CHECK(target.class_of == std::vector<u32>{1, 0, 1});
  CHECK(target.example_row == std::vector<u32>{1, 0});
}

TEST_CASE("weights that differ by a power of two have one form") {
  const Weights weights = Weights::from({0.25, 0, 0.75});
  CHECK(weights.whole);
  CHECK(weights.values == Numbers{1, 0, 3});
  CHECK(weights.exponent == -2);
  CHECK(Weights::from({8, 8}).values.empty());
  CHECK_FALSE(Weights::from({0.1, 1}).whole);
}

TEST_CASE("a group has one key as a number and as text, and large whole numbers stay distinct") {
  const std::vector<i32> codes{0, 1, 2};
  const auto keys_of = [&](Texts labels) {
    const Column text{codes.data(), sizeof(i32), Storage::int32, Kind::text, std::move(labels), {}};
    return Labels({labels_of(kY), {Role::group, text, 3}}, 3, Mode::regression).groups;
  };
  const Labels numbers({labels_of(kY), labels_of(kOther, Role::group)}, 3, Mode::regression);
  CHECK(keys_of({"0.5", "1", " 2"}) == numbers.groups);
  for (const Texts& labels : {Texts{"9007199254740992", "9007199254740993", "9007199254740994"},
                              Texts{"7", "07", "7.0"}}) {
    const Numbers keys = keys_of(labels);
    CHECK((keys[0] != keys[1] && keys[1] != keys[2] && keys[0] != keys[2]));
  }
}
