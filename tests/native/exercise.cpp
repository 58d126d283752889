#include "exercise.hpp"

#include "core/model/inspection.hpp"
#include "core/model/storage.hpp"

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

}  // namespace

void exercise(const Model& model, const Runtime& runtime, size_t rows) {
  const double awkward[] = {0, 1, -1, 0.5, 70, kMissing, kInfinity, -kInfinity, 1e300};
  Numbers numbers(rows + 8);
  std::vector<i32> codes(rows + 8);
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = awkward[i % 9], codes[i] = static_cast<i32>(i * 13 % 101) - 1;
  }
  Table table{rows, {}, {}};
  for (const Feature& feature : model.schema.features) {
    const size_t shift = table.columns.size() % 8;
    Column column{numbers.data() + shift, 8, Storage::float64, feature.kind, feature.levels, {}};
    if (has_levels(feature.kind)) {
      column.data = codes.data() + shift, column.stride = 4, column.storage = Storage::int32;
      column.levels.push_back("never seen");
    }
    table.columns.push_back(column);
  }

  Record arguments;
  arguments.numbers("quantiles") = {0, 0.5, 1};
  arguments.numbers("alpha") = {0.01};
  arguments.texts("kind") = {"impurity"};
  for (const char* name : {"value", "probability", "raw", "leaf", "quantiles", "explanation"}) {
    unless_refused([&] {
      const Query query(model, name, arguments, table);
      Numbers out(rows * query.width());
      query.run(runtime, {out.data(), query.width(), 1});
    });
  }
  for (const char* question : {"describe", "parameters", "results", "summary", "rules", "splits",
                               "nodes", "diagram", "importance", "pruning_path"}) {
    unless_refused([&] { inspect(model, question, arguments); });
  }
  unless_refused([&] { prune_model(model, arguments); });
  const Model again = from_record(unpack(pack(to_record(model))));
  if (!first_difference(model, again).empty()) std::abort();
}

}  // namespace vectorforge::testing
