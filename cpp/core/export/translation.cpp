#include "translation.hpp"

#include "../baselines/composite.hpp"
#include "../io/storage.hpp"
#include "../support/text.hpp"
#include "array_models.hpp"
#include "tree_models.hpp"

namespace vectorforge {

namespace {

// The columns that a step is given. Until a step asks for some, they are the user's table.
using Given = std::optional<ExportedColumns>;

// Those that have the `wanted` names, or all of them, which must be `count`.
ExportedColumns pick(const Given& given, const Texts& wanted, size_t count, Program& program) {
  ExportedColumns picked;
  Texts names;
  for (size_t j = 0; given && j < given->size(); ++j) names.push_back((*given)[j].name);
  if (given) {
    for (const size_t j : locate_like(wanted, count, names, names.size()))
      picked.push_back((*given)[j]);
    return picked;
  }
  for (const std::string& name : wanted) {
    picked.push_back({name, program.inputs.size()});
    program.inputs.push_back({name, Kind::empty, {}});
  }
  return picked;
}

// The user's table gives each term's source, which other columns of the model may read too.
ExportedColumns sources_for(const Schema& schema, Program& program) {
  ExportedColumns columns;
  std::map<std::string, size_t> inputs;
  for (size_t j = 0; j < schema.features.size(); ++j) {
    const std::string& name =
        schema.terms.count(j) ? schema.terms.at(j).source : schema.features[j].name;
    const auto [input, is_new] = inputs.emplace(name, program.inputs.size());
    if (is_new) program.inputs.push_back({name, Kind::empty, {}});
    columns.push_back({name, input->second});
  }
  return columns;
}

// A later step of a pipeline gets its columns in the order of its fit.
ExportedColumns columns_for(const Schema& schema, const Given& given, Program& program) {
  Texts names;
  bool has_labels = false;
  for (const Feature& feature : schema.features)
    names.push_back(feature.name), has_labels |= has_levels(feature.kind);
  if (!given && !schema.terms.empty()) return sources_for(schema, program);
  if (!given && !schema.named && !has_labels) program.matrix_columns = names.size();
  return pick(given, given ? Texts{} : names, names.size(), program);
}

ExportedColumns apply_step(std::string_view file, const Given& given, Program& program);

ExportedColumns apply_blocks(const Composite& composite, const Given& given, Program& program) {
  ExportedColumns joined;
  for (size_t b = 0; b < 2; ++b) {
    const std::string kind = b == 0 ? "num" : "cat";
    const Texts& wanted = stored_texts(composite.arrays, (kind + "_cols").c_str());
    if (wanted.empty()) continue;
    ExportedColumns block = pick(given, wanted, wanted.size(), program);
    if (!composite.steps[b].empty()) block = apply_step(composite.steps[b], block, program);
    for (size_t j = 0; j < block.size(); ++j) {
      if (block[j].name.empty()) block[j].name = kind + std::to_string(j + 1);
      joined.push_back(block[j]);
    }
  }
  return joined;
}

// Returns a transformer's columns. A predictor adds the program's outputs, and returns none.
ExportedColumns apply_step(std::string_view file, const Given& given, Program& program) {
  if (!program.outputs.empty()) throw InputError("a step that predicts can only be the last");
  const std::string type = stored_type(file);
  const Texts& array_types = array_type_names();
  if (std::find(array_types.begin(), array_types.end(), type) == array_types.end()) {
    const Model model = from_record(unpack(file));
    translate_trees(model, columns_for(model.schema, given, program), program);
    return {};
  }
  if (array_type(type) < ArrayType::column_transformer) {
    const Record model = unpack_arrays(file);
    return translate_arrays(model, columns_for(read_schema(model), given, program), program);
  }
  const Composite composite = unpack_composite(file);
  if (type == "ColumnTransformer") return apply_blocks(composite, given, program);
  Given columns = given;
  for (const std::string& step : composite.steps) columns = apply_step(step, columns, program);
  return *columns;
}

}  // namespace

void translate(std::string_view model_file, Program& program) {
  const ExportedColumns columns = apply_step(model_file, std::nullopt, program);
  for (size_t j = 0; j < columns.size(); ++j) {
    const auto& [name, input, value] = columns[j];
    if (input) {
      throw InputError("the ColumnTransformer passes column " + quoted(name) +
                       " on as it is, so its type is unknown; give its block a step, or export a "
                       "Pipeline that ends in a model");
    }
    const std::string shown = name.empty() ? "x" + std::to_string(j + 1) : name;
    program.outputs.push_back({ProgramOutput::transformed, "transformed_" + shown, value.id});
  }
  if (program.outputs.empty()) throw InputError("the model gives no columns");
  std::stable_sort(program.outputs.begin(), program.outputs.end(),
                   [](const ProgramOutput& a, const ProgramOutput& b) { return a.role < b.role; });
}

}  // namespace vectorforge
