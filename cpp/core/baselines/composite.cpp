#include "composite.hpp"

#include "stored.hpp"

namespace vectorforge {

namespace {

// Each level of nesting holds a copy of those below it.
constexpr int kMaxNesting = 8;

Composite unpack_at(std::string_view bytes, int depth);

// Checks the arrays and the steps, and returns the arrays that belong in Composite::arrays.
Record check(const Record& model, const std::vector<std::string_view>& steps, int depth) {
  if (depth == kMaxNesting) {
    throw InputError("a model file holds pipelines nested at most " + std::to_string(kMaxNesting) +
                     " deep");
  }
  Record arrays;
  arrays.texts("type") = {ArrayReader(model, "type").text()};
  arrays.add_section("metadata.", read_metadata(model));
  const ArrayType type = array_type(model);
  if (type < ArrayType::column_transformer) reject_file("it holds a model that has no steps");
  const bool is_pipeline = type == ArrayType::pipeline;
  if (!is_pipeline) {
    for (const char* name : {"num_cols", "cat_cols"})
      arrays.texts(name) = stored_texts(model, name);
  }
  if (is_pipeline ? steps.empty() : steps.size() != 2) {
    reject_file("it has the wrong number of steps");
  }
  for (const std::string_view step : steps) {
    if (step.empty() && !is_pipeline) continue;
    const std::string name = stored_type(step);
    if (name == "Pipeline" || name == "ColumnTransformer") unpack_at(step, depth + 1);
  }
  return arrays;
}

Composite unpack_at(std::string_view bytes, int depth) {
  std::string joined;
  const Record model = unpack(bytes, "steps", joined);
  std::string_view rest = joined;
  std::vector<std::string_view> steps;
  for (ArrayReader sizes(model, "steps.size"); sizes.remaining();) {
    steps.push_back(rest.substr(0, sizes.index(rest.size() + 1)));
    rest.remove_prefix(steps.back().size());
  }
  if (!rest.empty()) reject_file("its steps are longer than their sizes");
  return {check(model, steps, depth), {steps.begin(), steps.end()}};
}

}  // namespace

Envelope pack_composite(Record arrays, const std::vector<std::string_view>& steps) {
  require_loadable([&] { check_texts(arrays), check(arrays, steps, 0); });
  Numbers& sizes = arrays.numbers("steps.size");
  for (const std::string_view step : steps) sizes.push_back(static_cast<double>(step.size()));
  Packer packer;
  packer.add(arrays);
  return packer.finish_around("steps", steps);
}

Composite unpack_composite(std::string_view bytes) { return unpack_at(bytes, 0); }

}  // namespace vectorforge
