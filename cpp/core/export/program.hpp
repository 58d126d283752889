// A model's prediction for one row, as a list of simple steps on doubles.
//
// Each kind of model is translated into such a program once, and SQL, C and ONNX are each written
// from it. The steps round as the core's own prediction does, so a target that follows them gives
// the same bits. A missing value is NaN, or NULL in SQL.
#pragma once

#include "../data/schema.hpp"
#include "../data/target.hpp"
#include "../tree/node.hpp"

namespace vectorforge {

// What a step computes. Its arguments are called a, b, c and d, in order.
enum class Op {
  input,  // the input at position numbers[0]: a number, seconds, or text for `lookup` and `phrases`
  constant,  // numbers[0]
  add,
  subtract,
  multiply,
  divide,
  above,          // c if a > b, and else d, also where a or b is missing
  equals,         // 1 if a == b, and else 0
  power_of_two,   // 2 to the whole number a
  function,       // the C function labels[0] of a, which is missing or within its domain
  phrases,        // for each result, the sum of its numbers for the phrases that the text a has
  lookup,         // the number that goes with the label a; see Step::labels
  dot,            // the sum, in any order, of each argument times its number
  largest,        // of the arguments
  first_largest,  // the position among b, c, ... of the first that equals a, which is their largest
  median,  // the least argument at which the numbers, which are weights, reach half their sum
  trees    // see TreeSum
};

// Nodes are in preorder, so a left child follows its parent.
struct ExportedNode {
  u32 right = 0;  // the distance to the right child, or 0 in a leaf
  u32 feature = 0;
  // The range [first, first + count) is a leaf's part of the tree's entries, or a split's part of
  // its codes. A split tests whether the feature is one of its codes, or if it has none, whether
  // the feature is above the threshold.
  u32 first = 0, count = 0;
  double threshold = 0;
  bool goes_right = false;  // whether those codes, or else a missing value, go right
};

struct ExportedTree {
  std::vector<ExportedNode> nodes;
  std::vector<u32> codes;  // ascending for each node, and from 1
  std::vector<LeafEntry> entries;
};

// A step that keeps several sums over trees. Its arguments are the features, then the starting
// value of each sum, and then any bases, one for each sum. In each tree, every entry of the row's
// leaf names a sum, and adds its value minus that sum's base to it.
struct TreeSum {
  size_t features = 0;
  bool has_bases = false;  // if so, every leaf has an entry for every sum
  std::vector<ExportedTree> trees;
};

struct Step {
  Op op;
  std::vector<u32> arguments{};  // the values of earlier steps
  Numbers numbers{};
  // For `lookup`, in the order of their bytes. `numbers` has one for each label, then one for any
  // other label, and then one for a missing value. A label that is not listed is tried again
  // without the space around it.
  //
  // For `phrases` they are the phrases, in the same order, and `numbers` has one for each of them,
  // for each result in turn. A text has a phrase if that is a substring of its plain_text. Blank
  // text gives missing results.
  Texts labels{};
  TreeSum sum{};
  u32 results = 1, first_result = 0;  // its values are numbered consecutively
  // Whether arithmetic may overflow, underflow or divide by zero. That must raise no error, but a
  // result that is not finite may be given as missing.
  bool may_leave_range = false;
};

struct ProgramOutput {
  enum Role { prediction, probability, transformed } role;
  std::string name;
  u32 value;
  Classes classes{};            // if there are any, the value is the position of one
  bool may_be_missing = false;  // for a class
};

class Program;

// A value of a program that is being built. Arithmetic on it adds steps.
struct Value {
  Program* program;
  u32 id;
};
using Values = std::vector<Value>;

class Program {
 public:
  // Adds a step, and returns its first value.
  Value add(Step step, const Values& arguments);
  Value add(Op op, const Values& arguments, Numbers numbers = {});
  Value constant(double number) { return add(Op::constant, {}, {number}); }
  // The name is changed if another input has it.
  size_t add_input(std::string name, Kind kind);

  // How often each value is used by the outputs, or by the steps that they depend on.
  std::vector<u32> count_uses() const;
  // Calls visit(step) for each of those steps, in order.
  template <class Visit>
  void for_each_needed(Visit visit) const {
    const std::vector<u32> uses = count_uses();
    for (const Step& step : steps) {
      if (is_needed(step, uses)) visit(step);
    }
  }

  size_t values() const {
    return steps.empty() ? 0 : steps.back().first_result + steps.back().results;
  }

  std::vector<Feature> inputs;  // without their levels
  size_t matrix_columns = 0;    // how many inputs, from the first, form a matrix without names
  std::vector<Step> steps;
  std::vector<ProgramOutput> outputs;

 private:
  static bool is_needed(const Step& step, const std::vector<u32>& uses);
};

#define VECTORFORGE_OPERATOR(symbol, op)                                                      \
  inline Value operator symbol(Value a, Value b) { return a.program->add(Op::op, {a, b}); }   \
  inline Value operator symbol(Value a, double b) { return a symbol a.program->constant(b); } \
  inline Value operator symbol(double a, Value b) { return b.program->constant(a) symbol b; }
VECTORFORGE_OPERATOR(+, add)
VECTORFORGE_OPERATOR(-, subtract)
VECTORFORGE_OPERATOR(*, multiply)
VECTORFORGE_OPERATOR(/, divide)
#undef VECTORFORGE_OPERATOR

inline Value call_function(const std::string& name, Value a) {
  return a.program->add({Op::function, {}, {}, {name}}, {a});
}
inline Value floor(Value a) { return call_function("floor", a); }

// The program as arrays, for a host that writes a format of its own.
//
// Only the steps that the outputs need are listed. Lists of varying length lie end to end.
//
//   For each    Arrays
//   program     matrix_columns
//               spaces: the code points that are trimmed from a label
//               letter.from, letter.to: the code points that plain text changes, if any step
//               reads phrases, and what they become. One that becomes 0 is left out
//   input       input.name, input.kind, input.format
//   step        step.op, step.first_result, step.results
//               step.arguments, step.numbers, step.labels: how many elements it has in the
//               arrays `arguments`, `numbers` and `labels`
//               step.features, step.has_bases: as in TreeSum
//               step.trees: how many trees it has
//   tree        tree.nodes: how many nodes it has
//   node        node.right, node.feature, node.count, node.threshold, node.goes_right
//   code        code: node.count of them for each split
//   entry       entry.output, entry.value: node.count of them for each leaf
//   output      output.role, output.name, output.value, output.may_be_missing
//               output<k>.classes.*: the classes of output k, if any, as in the model file
Record program_arrays(const Program& program);

}  // namespace vectorforge
