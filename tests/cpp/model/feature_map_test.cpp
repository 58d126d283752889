#include "core/explain/importance.hpp"
#include "core/explain/rule_text.hpp"
#include "core/explain/shap.hpp"
#include "core/io/storage.hpp"
#include "fixtures.hpp"

namespace {

const std::vector<Numbers> kColumns{{0, 0, 0, 0}, {5, 5, 5, 5}};
const Numbers kPredictions{1, 1, 3, 3};

// A model of two columns, whose one split tests the prediction that follows them.
Model split_on_prediction() {
  const Numbers y{0, 0, 8, 8};
  const Model fitted = fit("DecisionTree", record_of({{"mode", "regression"}}),
                           {kColumns[0], kColumns[1], kPredictions}, {labels_of(y)});
  Schema columns = fitted.schema;
  columns.features.pop_back();
  Ensemble ensemble = fitted.ensemble;
  ensemble.features = FeatureMap().with_prediction(columns);
  return {fitted.type, {}, columns, {}, ensemble};
}

}  // namespace

TEST_CASE("the identity map makes each column a feature, and leaves a table alone") {
  Table table = table_of(kColumns);
  const Schema schema = Schema::learn(table);
  const FeatureMap identity;
  CHECK(identity.size(schema) == 2);
  CHECK(identity.kind(1) == FeatureKind::column);
  CHECK(&identity.describe(schema, 1) == &schema.features[1]);
  CHECK(identity.sources({1}) == std::vector<u32>{1});
  identity.derive(table);
  CHECK(table.width() == 2);
}

TEST_CASE("a prediction is a feature that follows the columns and comes from all of them") {
  const Model model = split_on_prediction();
  const FeatureMap& features = model.ensemble.features;
  CHECK(model.feature_count() == 3);
  CHECK(features.kind(2) == FeatureKind::prediction);
  CHECK(features.sources({1, 2}) == std::vector<u32>{0, 1});
  CHECK(features.describe_all(model.schema).features.back().name == "prediction");
  CHECK(model.splits_on(1));
}

TEST_CASE("rules name a derived feature, and its source columns share its credit equally") {
  const Model model = split_on_prediction();
  CHECK(rules(model, 0, 1, {4, 4, 4}).find("prediction <= 2") != std::string::npos);
  CHECK(impurity_importance(model.ensemble, model.schema) == Numbers{0.5, 0.5});

  Table table = table_of(kColumns);
  append_columns(table, {kPredictions});
  Numbers values(4 * 3);
  explain(model.ensemble, GridReader(table, model.used_features), 4, model.feature_count(), 1, {},
          {values.data(), 3, 1});
  const Numbers expected{-2, -2, 4, -2, -2, 4, 2, 2, 4, 2, 2, 4};
  for (size_t i = 0; i < values.size(); ++i) CHECK(values[i] == doctest::Approx(expected[i]));
}

TEST_CASE("the spread of an interval reads the prediction, whether it was fitted or loaded") {
  Random random(3);
  const std::vector<Numbers> X{random_values(100, 9, random), random_values(100, 9, random)};
  const Numbers y = random_values(100, 50, random);
  const Model fitted =
      fit("RandomForest", record_of({{"mode", "regression"}, {"intervals", 1}}), X, {labels_of(y)});
  const Model loaded = from_record(to_record(fitted));
  for (const Model* model : {&fitted, &loaded}) {
    CHECK(model->ensemble.features.is_identity());
    CHECK(model->ensemble.intervals->spread->features.kind(2) == FeatureKind::prediction);
  }
  CHECK(query(loaded, "interval", X) == query(fitted, "interval", X));
}
