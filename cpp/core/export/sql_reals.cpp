#include "sql_reals.hpp"

#include <map>

namespace vectorforge {

std::vector<RealIs> readings_of_reals(const Program& program) {
  struct Evidence {
    size_t widened = 0, decimal = 0;
    bool is_computed_with = false;
  };
  std::vector<Evidence> inputs(program.inputs.size());
  std::map<u32, Evidence*> input_of;
  std::map<u32, double> constants;
  // A number of few bits, such as 2.5, is the same either way, and so tells nothing.
  const auto note = [&](u32 value, double number) {
    const auto found = input_of.find(value);
    const u64 bits = bit_cast<u64>(number);
    if (found == input_of.end() || (bits & 0xffffffff) == 0) return;
    ++(bits & 0xff ? found->second->decimal : found->second->widened);
  };
  program.for_each_needed([&](const Step& step) {
    const std::vector<u32>& arguments = step.arguments;
    if (step.op == Op::input)
      input_of[step.first_result] = &inputs[static_cast<size_t>(step.numbers[0])];
    if (step.op == Op::constant) constants[step.first_result] = step.numbers[0];
    if (step.op == Op::equals) {
      if (constants.count(arguments[1])) note(arguments[0], constants[arguments[1]]);
      return;
    }
    for (const ExportedTree& tree : step.sum.trees) {
      for (const ExportedNode& node : tree.nodes) {
        if (node.right && !node.count) note(arguments[node.feature], node.threshold);
      }
    }
    for (size_t k = step.sum.features; k < arguments.size(); ++k) {
      if (input_of.count(arguments[k])) input_of[arguments[k]]->is_computed_with = true;
    }
  });
  std::vector<RealIs> readings;
  for (const auto& [widened, decimal, is_computed_with] : inputs) {
    readings.push_back(decimal > widened                  ? RealIs::decimal
                       : widened > 0 || !is_computed_with ? RealIs::widened
                                                          : RealIs::unknown);
  }
  return readings;
}

}  // namespace vectorforge
