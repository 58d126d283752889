#include "core/io/storage.hpp"
#include "fixtures.hpp"

namespace {

const std::vector<Numbers> kX{{0, 1, 2, 3, 4, 5}};
const Numbers kY{1, 2, 4, 8, 16, 32};

Model fit_three_trees(const char* type) {
  return fit(type, record_of({{"mode", "regression"}, {"ntrees", 3}, {"min_samples_leaf", 1}}), kX,
             {labels_of(kY)});
}

}  // namespace

TEST_CASE("a file's arrays say how its trees combine, whoever grew them") {
  for (const char* type : {"RandomForest", "GradientBoosting", "AdaBoost"}) {
    CAPTURE(type);
    const Model model = fit_three_trees(type);
    Record record = to_record(model);
    record.texts("type") = {"Imported"};
    const Model loaded = from_record(record);
    CHECK(query(loaded, "value", kX) == query(model, "value", kX));
    CHECK(pack_model(loaded) == pack(record));
  }
}

TEST_CASE("a booster has no criterion, though its file names one") {
  const Model model = fit_three_trees("GradientBoosting");
  Record record = to_record(model);
  CHECK(record.texts("loss.criterion") == Texts{"squared_error"});
  CHECK(model.ensemble.criterion.get() == nullptr);
  CHECK(from_record(record).ensemble.criterion.get() == nullptr);
}

TEST_CASE("a file is refused if its arrays describe no one combination") {
  Record both = to_record(fit_three_trees("GradientBoosting")), no_link = both;
  both.numbers("trees.weight") = {1, 1, 1};
  CHECK_REFUSES(from_record(both), "trees.weight");
  no_link.texts("boosting.link").clear();
  CHECK_REFUSES(from_record(no_link), "boosting.link");
  Record forest = to_record(fit_three_trees("RandomForest"));
  forest.texts("type") = {"DecisionTree"};
  CHECK_REFUSES(from_record(forest), "wrong number of trees");
}
