#include "exercise.hpp"

#include "core/additive/scorecard.hpp"
#include "core/api/exports.hpp"
#include "core/api/inspection.hpp"
#include "core/api/query.hpp"
#include "core/baselines/array_model.hpp"
#include "core/explain/comparison.hpp"
#include "core/explain/dependence.hpp"
#include "core/explain/permutation.hpp"
#include "core/io/storage.hpp"
#include "core/learners/single_tree.hpp"

#include <cstdlib>

namespace vectorforge::testing {

namespace {

template <class Action>
void unless_refused(Action action) {
  try {
    action();
  } catch (const InputError&) {
  }
}

struct MadeUpRows {
  MadeUpRows(const Schema& schema, size_t rows, bool finite = false)
      : numbers(rows + 8), codes(rows + 8), table{rows, {}, {}} {
    const double awkward[] = {0, 1, -1, 0.5, 70, 1e300, kMissing, kInfinity, -kInfinity};
    for (size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = awkward[i % (finite ? 6 : 9)], codes[i] = static_cast<i32>(i * 13 % 101) - 1;
    }
    for (const Feature& feature : schema.features) {
      const size_t shift = table.columns.size() % 8;
      Column column{numbers.data() + shift, 8, Storage::float64, feature.kind, feature.levels, {}};
      if (has_levels(feature.kind)) {
        column.data = codes.data() + shift, column.stride = 4, column.storage = Storage::int32;
        column.levels.push_back("never seen");
      }
      table.columns.push_back(column);
    }
  }

  Numbers numbers;
  std::vector<i32> codes;
  Table table;
};

}  // namespace

void exercise_exports(std::string_view file) {
  Record arguments;
  arguments.texts("table") = {"t"}, arguments.texts("name") = {"m"};
  arguments.texts("dialect") = {file.size() % 2 ? "sqlite" : "duckdb"};
  for (const char* target : {"sql", "c", "program"})
    unless_refused([&] { export_model(file, target, arguments); });
  unless_refused([&] { stored_metadata(with_metadata(file, {"key"}, {"value"})); });
}

void exercise(const Model& model, const Runtime& runtime, size_t rows) {
  const MadeUpRows made_up(model.schema, rows);
  const Table& table = made_up.table;
  Record quantiles, alpha, kind;
  quantiles.numbers("quantiles") = {0, 0.5, 1};
  quantiles.numbers("times") = {0, 1, 1e9};
  if (model.ensemble.outcome.has_offset) quantiles.numbers("offset") = {0.5};
  alpha.numbers("alpha") = {0.01};
  kind.texts("kind") = {"impurity"};
  for (const char* name : {"value", "probability", "raw", "leaf", "quantiles", "interval",
                           "survival", "oob_survival", "explanation"}) {
    unless_refused([&] {
      const Query query(model, name, quantiles, table);
      Numbers out(rows * query.width());
      query.run(runtime, {out.data(), query.width(), 1});
    });
  }
  // Small trees take another route for a long batch.
  unless_refused([&] {
    const MadeUpRows batch(model.schema, rows < 100 ? 0 : 50 * rows);
    const Query query(model, "raw", {}, batch.table);
    Numbers out(query.rows() * query.width());
    query.run(runtime, {out.data(), query.width(), 1});
  });
  for (const char* question :
       {"describe", "parameters", "results", "summary", "rules", "splits", "nodes", "importance",
        "pruning_path", "surrogates", "terms", "oob_classes"}) {
    unless_refused([&] { inspect(model, question, kind); });
  }
  for (const char* layout : {"auto", "top_down", "indented"}) {
    Record arguments;
    arguments.texts("layout") = {layout};
    unless_refused([&] { inspect(model, "diagram", arguments); });
  }
  unless_refused([&] {
    Record arguments;
    arguments.numbers("columns") = {0}, arguments.numbers("points") = {3};
    partial_dependence(model, table, arguments, runtime);
  });
  unless_refused([&] {
    Numbers y(rows);
    for (size_t i = 0; i < rows; ++i) y[i] = static_cast<double>(i % 2);
    Record once;
    once.numbers("repeats") = {1};
    permute_rows(model, {table, {{Role::target, number_column(y.data()), rows}}}, once, runtime);
  });
  unless_refused([&] { prune_model(model, alpha); });
  unless_refused([&] { inspect(make_scorecard(model, {}), "summary", {}); });
  const Model again = from_record(unpack(pack(to_record(model))));
  if (!first_difference(model, again).empty()) std::abort();
}

void exercise_arrays(const Record& model) {
  unpack_arrays(pack_arrays(model));
  for (const bool finite : {false, true}) {
    const MadeUpRows made_up(read_schema(model), 9, finite);
    for (const bool probabilities : {false, array_type(model) == ArrayType::knn}) {
      unless_refused([&] {
        const ArrayQuery query(model, made_up.table, probabilities);
        Numbers out(query.rows() * query.width());
        query.run(Runtime{}, {out.data(), query.width(), 1});
      });
    }
  }
}

}  // namespace vectorforge::testing
