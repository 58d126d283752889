// A criterion from outside the core, with two outputs, goes through the builder, prediction and
// SHAP values with no change to any of them.
#include "core/criteria/registry.hpp"
#include "core/tree/DecisionTree.hpp"
#include "fixtures.hpp"

namespace {

// Splits on the first target by squared error, and predicts the mean of every target.
class MeansOfAllTargets : public Criterion {
 public:
  MeansOfAllTargets() : Criterion({"means"}) {}

  std::unique_ptr<Splitter> make_splitter() const override {
    return make_criterion({"squared_error"})->make_splitter();
  }
  double loss(double, double) const override { return 0; }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch&, Arena& arena,
                Node& leaf) const override {
    const std::vector<Target>& targets = context.data.labels.targets;
    LeafEntry* entries = arena.make<LeafEntry>(targets.size());
    leaf.weight = static_cast<double>(view.rows.size);
    for (u32 k = 0; k < targets.size(); ++k) {
      entries[k].output = k;
      for (const u32 row : view.rows)
        entries[k].value += targets[k].at(context.table_row(row)) / leaf.weight;
    }
    leaf.entries = entries, leaf.entry_count = static_cast<u32>(targets.size());
  }
};

}  // namespace

TEST_CASE("leaves hold a vector, which prediction and SHAP values follow") {
  const std::vector<Numbers> X{{1, 2, 3, 4}};
  const Numbers first{0, 0, 8, 8}, second{1, 3, 10, 30};
  Table table = table_of(X);
  const Schema schema = Schema::learn(table);
  const Labels labels({labels_of(first), labels_of(second)}, 4, Mode::regression);
  const Runtime runtime;
  ThreadPool pool(runtime, 0);
  TreeOptions options;
  options.criterion = std::make_shared<MeansOfAllTargets>(), options.mtry = 1;
  const TrainingSet data(table, schema, labels, pool);
  Sample sample(labels.target(), {}, 4);

  Ensemble ensemble = start_ensemble(Method::tree, options.criterion, 0);
  ensemble.outputs = 2;
  ensemble.trees.push_back(TreeBuilder(data, options, pool).grow(sample, Random()));
  const Model model("DecisionTree", {}, schema, {}, std::move(ensemble));

  CHECK(query(model, "value", {{2.5, 2.6}}) == Numbers{0, 2, 8, 20});
  // The column's part in each output, and then the base values.
  const Numbers shap = query(model, "explanation", {{4}}), expected{4, 9, 4, 11};
  REQUIRE(shap.size() == expected.size());
  for (size_t k = 0; k < shap.size(); ++k) CHECK(shap[k] == doctest::Approx(expected[k]));
}
