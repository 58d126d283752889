#include "program.hpp"

#include "../io/storage.hpp"
#include "formulas.hpp"
#include "phrases.hpp"

namespace vectorforge {

Value Program::add(Step step, const Values& arguments) {
  for (const Value& argument : arguments) step.arguments.push_back(argument.id);
  step.first_result = static_cast<u32>(values());
  return {this, steps.emplace_back(std::move(step)).first_result};
}

Value Program::add(Op op, const Values& arguments, Numbers numbers) {
  return add({op, {}, std::move(numbers)}, arguments);
}

size_t Program::add_input(std::string name, Kind kind) {
  const auto has_name = [&](const Feature& input) { return input.name == name; };
  while (std::any_of(inputs.begin(), inputs.end(), has_name)) name += "_";
  inputs.push_back({std::move(name), kind, {}});
  return inputs.size() - 1;
}

bool Program::is_needed(const Step& step, const std::vector<u32>& uses) {
  const u32* first = uses.data() + step.first_result;
  return std::any_of(first, first + step.results, [](u32 count) { return count > 0; });
}

std::vector<u32> Program::count_uses() const {
  std::vector<u32> uses(values());
  for (const ProgramOutput& output : outputs) ++uses[output.value];
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!is_needed(*step, uses)) continue;
    // Trees read an argument many times, so it counts as reused and is computed only once.
    for (const u32 argument : step->arguments) uses[argument] += step->op == Op::trees ? 2u : 1u;
  }
  return uses;
}

static void add_trees(const TreeSum& sum, Record& arrays) {
  Numbers &sizes = arrays.numbers("tree.nodes"), &rights = arrays.numbers("node.right");
  Numbers &features = arrays.numbers("node.feature"), &counts = arrays.numbers("node.count");
  Numbers &thresholds = arrays.numbers("node.threshold"),
          &sides = arrays.numbers("node.goes_right");
  Numbers &codes = arrays.numbers("code"), &outputs = arrays.numbers("entry.output");
  Numbers& values = arrays.numbers("entry.value");
  for (const ExportedTree& tree : sum.trees) {
    sizes.push_back(static_cast<double>(tree.nodes.size()));
    for (const ExportedNode& node : tree.nodes) {
      rights.push_back(node.right), features.push_back(node.feature), counts.push_back(node.count);
      thresholds.push_back(node.threshold), sides.push_back(node.goes_right);
    }
    codes.insert(codes.end(), tree.codes.begin(), tree.codes.end());
    for (const auto& [output, value] : tree.entries)
      outputs.push_back(output), values.push_back(value);
  }
}

Record program_arrays(const Program& program) {
  static const Texts ops{"input", "constant", "add",           "subtract", "multiply", "divide",
                         "above", "equals",   "power_of_two",  "function", "phrases",  "lookup",
                         "dot",   "largest",  "first_largest", "median",   "trees"};
  static const Texts roles{"prediction", "probability", "transformed"};
  Record arrays;
  const auto count = [&](const char* name, size_t number) {
    arrays.numbers(name).push_back(static_cast<double>(number));
  };
  const auto append = [](auto& array, const auto& more) {
    array.insert(array.end(), more.begin(), more.end());
  };
  for (const Feature& input : program.inputs) {
    arrays.texts("input.name").push_back(input.name);
    arrays.texts("input.kind").push_back(kind_names()[static_cast<size_t>(input.kind)]);
    arrays.texts("input.format").push_back(input.format);
  }
  count("matrix_columns", program.matrix_columns);
  append(arrays.numbers("spaces"), space_code_points());
  Texts phrases;
  bool reads_phrases = false;
  program.for_each_needed([&](const Step& step) {
    if (step.op == Op::phrases) append(phrases, step.labels), reads_phrases = true;
    arrays.texts("step.op").push_back(ops[static_cast<size_t>(step.op)]);
    count("step.first_result", step.first_result), count("step.results", step.results);
    count("step.arguments", step.arguments.size()),
        append(arrays.numbers("arguments"), step.arguments);
    count("step.numbers", step.numbers.size()), append(arrays.numbers("numbers"), step.numbers);
    count("step.labels", step.labels.size()), append(arrays.texts("labels"), step.labels);
    count("step.features", step.sum.features), count("step.has_bases", step.sum.has_bases);
    count("step.trees", step.sum.trees.size()), add_trees(step.sum, arrays);
  });
  if (reads_phrases) {
    for (const auto& [from, to] : letter_changes(phrases))
      count("letter.from", from), count("letter.to", to);
  }
  for (size_t k = 0; k < program.outputs.size(); ++k) {
    const ProgramOutput& output = program.outputs[k];
    arrays.texts("output.role").push_back(roles[output.role]);
    arrays.texts("output.name").push_back(output.name);
    count("output.value", output.value), count("output.may_be_missing", output.may_be_missing);
    if (!output.classes.size()) continue;
    Record classes;
    write_classes(output.classes, classes);
    arrays.add_section("output" + std::to_string(k) + ".", classes);
  }
  return arrays;
}

}  // namespace vectorforge
