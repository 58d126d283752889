#include "c_source.hpp"

#include "../support/text.hpp"
#include "c_runtime.hpp"
#include "formulas.hpp"
#include "phrases.hpp"

#include <cstdio>

namespace vectorforge {

namespace {

// The exported function keeps a row's values on the stack, which limits their number.
constexpr size_t kMostValues = 100'000;
// C99 promises string literals of 4,095 bytes.
constexpr size_t kLongestLiteral = 4095;

std::string c_number(double value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  const std::string digits = format_number(value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

// Only letters, digits and a few marks stand for themselves, so no text can end the literal.
std::string c_text(const std::string& text) {
  const bool is_long = text.size() > kLongestLiteral;
  std::string result = is_long ? "(const char[]){" : "\"";
  for (const char c : text) {
    const bool is_plain = (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') ||
                          std::strchr(" _-+.,:;=<>()[]", c);
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\%03o", static_cast<unsigned>(static_cast<u8>(c)));
    const std::string shown = is_plain ? std::string(1, c) : escape;
    result += is_long ? "'" + shown + "'," : shown;
  }
  return result + (is_long ? "0}" : "\"");
}

// The elements of the arrays that c_runtime::kTrees reads.
struct TreeTables {
  explicit TreeTables(const TreeSum& sum) {
    for (const ExportedTree& tree : sum.trees) {
      roots.push_back(std::to_string(nodes.size()));
      for (const ExportedNode& node : tree.nodes)
        node.right ? add_split(tree, node) : add_leaf(tree, node);
    }
    roots.resize(4 * divide_up(roots.size(), 4),
                 std::to_string(nodes.size() - 1));  // pads with a leaf
  }

  void add(double threshold, size_t column, size_t otherwise, size_t if_so, size_t first) {
    nodes.push_back("{" + c_number(threshold) + "," + std::to_string(column) + ",{" +
                    std::to_string(otherwise) + "," + std::to_string(if_so) + "}," +
                    std::to_string(first) + "}");
  }

  void add_leaf(const ExportedTree& tree, const ExportedNode& leaf) {
    add(0, 0, nodes.size(), nodes.size(), entries.size());
    for (u32 k = 0; k < leaf.count; ++k) {
      const auto& [sum, value] = tree.entries[leaf.first + k];
      entries.push_back("{" + c_number(value) + "," + std::to_string(sum) +
                        (k + 1 == leaf.count ? ",1}" : ",0}"));
    }
    if (leaf.count == 0) entries.push_back("{0,0,1}");
  }

  void add_split(const ExportedTree& tree, const ExportedNode& split) {
    const size_t left = nodes.size() + 1, right = nodes.size() + split.right,
                 column = 2 * size_t{split.feature};
    if (split.count) {
      add(kMissing, column, split.goes_right ? left : right, split.goes_right ? right : left,
          codes.size());
      codes.push_back(std::to_string(split.count));
      for (u32 k = 0; k < split.count; ++k)
        codes.push_back(std::to_string(tree.codes[split.first + k]));
    } else if (split.goes_right) {
      add(split.threshold, column, right, left, 0);
    } else {
      // Missing values must go left, so the split tests the negated feature: x > t exactly when -x
      // is at most the double just below -t. No x is above an infinite t.
      add(split.threshold == kInfinity ? kMissing : std::nextafter(-split.threshold, -kInfinity),
          column + 1, left, right, 0);
    }
  }

  Texts nodes, roots, codes{"0"}, entries;
};

class CWriter {
 public:
  CWriter(const Program& program, std::string name)
      : program_(program), name_(std::move(name)), places_(program.values()) {}

  std::string write() {
    program_.for_each_needed([&](const Step& step) { add(step); });
    if (used_ > kMostValues) {
      throw InputError("the C file would need more than the limit of " +
                       std::to_string(kMostValues) +
                       " values for a row, which lie on the stack; fit a smaller model");
    }
    std::string text = named(c_runtime::kPreamble) + interface();
    for (const char* part : runtime_) text += named(part);
    text += tables_ + named(
                          "\ndouble $_predict(const double *numbers, const char *const *labels, "
                          "double *outputs) {\n");
    // Trees that have no split still read one value, so v[0] must exist.
    text += "  double v[" + std::to_string(used_) +
            "];\n  v[0] = 0;\n  (void)numbers;\n  (void)labels;\n" + body_ + "  if (outputs) {\n";
    for (size_t k = 0; k < program_.outputs.size(); ++k)
      text +=
          "    outputs[" + std::to_string(k) + "] = " + value(program_.outputs[k].value) + ";\n";
    return text + "  }\n  return " + value(program_.outputs[0].value) + ";\n}\n";
  }

 private:
  std::string named(const std::string& pattern) const {
    std::string text;
    for (const char c : pattern) c == '$' ? text += name_ : text += c;
    return text;
  }

  static std::string initializer(const Texts& items) {
    std::string text = "{";
    for (size_t k = 0, line = 100; k < items.size(); line += items[k++].size() + 1) {
      if (line + items[k].size() >= 100) text += "\n  ", line = 2;
      text += items[k] + ",";
    }
    return text + (items.empty() ? "0}" : "\n}");  // C has no empty arrays.
  }

  std::string interface() const {
    Texts columns, kinds, formats, outputs, classes;
    for (const Feature& input : program_.inputs) {
      columns.push_back(c_text(input.name)), kinds.push_back(has_levels(input.kind) ? "1" : "0");
      formats.push_back(c_text(input.format));
    }
    for (const ProgramOutput& output : program_.outputs) {
      outputs.push_back(c_text(output.name));
      for (size_t k = 0; k < output.classes.size(); ++k)
        classes.push_back(c_text(output.classes.label(k)));
    }
    const auto count = [&](const char* what, const Texts& items) {
      return "const size_t " + name_ + what + " = " + std::to_string(items.size()) + ";\n";
    };
    const auto list = [&](const char* declaration, const Texts& items) {
      return named(declaration) + initializer(items) + ";\n";
    };
    return count("_column_count", columns) + count("_output_count", outputs) +
           count("_class_count", classes) + list("const char *const $_columns[] = ", columns) +
           list("const char $_is_label[] = ", kinds) +
           list("const char *const $_formats[] = ", formats) +
           list("const char *const $_outputs[] = ", outputs) +
           list("const char *const $_classes[] = ", classes);
  }

  // Defines an array, and returns its name.
  std::string table(const std::string& type, const Texts& items) {
    const std::string name = name_ + "_table" + std::to_string(table_count_++);
    tables_ += "\nstatic const " + named(type) + " " + name + "[] = " + initializer(items) + ";\n";
    return name;
  }
  std::string number_table(const Numbers& numbers) {
    Texts items;
    for (const double number : numbers) items.push_back(c_number(number));
    return table("double", items);
  }
  std::string place_table(Span<const u32> values) {
    Texts items;
    for (const u32 each : values) items.push_back(std::to_string(places_[each]));
    return table("unsigned", items);
  }

  // The name of a function of the runtime, which is added at its first use.
  std::string call(const char* part, const std::string& function) {
    if (std::find(runtime_.begin(), runtime_.end(), part) == runtime_.end())
      runtime_.push_back(part);
    return name_ + function;
  }

  std::string value(u32 id) const { return "v[" + std::to_string(places_[id]) + "]"; }

  void add(const Step& step) {
    if (step.op == Op::input &&
        has_levels(program_.inputs[static_cast<size_t>(step.numbers[0])].kind)) {
      places_[step.first_result] = static_cast<size_t>(step.numbers[0]);  // in `labels`
      return;
    }
    for (u32 k = 0; k < step.results; ++k) places_[step.first_result + k] = used_++;
    if (step.op == Op::trees) return add_trees(step);
    if (step.op == Op::phrases) return add_phrases(step);
    const std::string text = expression(step);
    body_ += "  " + value(step.first_result) + " = " + text + ";\n";
  }

  std::string expression(const Step& step) {
    const Span<const u32> all{step.arguments.data(), step.arguments.size()};
    const auto a = [&](size_t k) { return value(all[k]); };
    switch (step.op) {
      case Op::input:
        return "numbers[" + std::to_string(static_cast<size_t>(step.numbers[0])) + "]";
      case Op::constant:
        return c_number(step.numbers[0]);
      case Op::add:
        return a(0) + " + " + a(1);
      case Op::subtract:
        return a(0) + " - " + a(1);
      case Op::multiply:
        return a(0) + " * " + a(1);
      case Op::divide:
        return a(0) + " / " + a(1);
      case Op::above:
        return a(0) + " > " + a(1) + " ? " + a(2) + " : " + a(3);
      case Op::equals:
        return all[0] == all[1] ? "!isnan(" + a(0) + ")" : a(0) + " == " + a(1);
      case Op::power_of_two:
        return "isnan(" + a(0) + ") ? " + a(0) + " : ldexp(1, (int)" + a(0) + ")";
      case Op::function:
        return step.labels[0] + "(" + a(0) + ")";
      case Op::lookup:
        return look_up(step);
      case Op::largest:
      case Op::first_largest:
        return largest(step.op == Op::largest ? all : all.after(1), step.op == Op::largest);
      default:
        const std::string places = place_table(all), count = std::to_string(all.size);
        const std::string arguments =
            "(v, " + places + ", " + number_table(step.numbers) + ", " + count;
        if (step.op == Op::dot) return call(c_runtime::kDot, "_dot") + arguments + ")";
        return call(c_runtime::kMedian, "_median") + arguments + ", (" + name_ + "_vote[" + count +
               "]){{0, 0}})";
    }
  }

  std::string look_up(const Step& step) {
    Texts labels;
    for (const std::string& label : step.labels) labels.push_back(c_text(label));
    const std::string keys = table("char *const", labels), numbers = number_table(step.numbers);
    if (spaces_.empty()) {
      Texts spaces;
      for (const u32 point : space_code_points()) spaces.push_back(c_text(utf8_of(point)));
      spaces.push_back(c_text(""));
      spaces_ = table("char *const", spaces);
    }
    return call(c_runtime::kLookup, "_look_up") + "(labels[" +
           std::to_string(places_[step.arguments[0]]) + "], " + keys + ", " + numbers + ", " +
           std::to_string(labels.size()) + ", " + spaces_ + ")";
  }

  void add_phrases(const Step& step) {
    const size_t count = step.labels.size();
    Texts changes, starts{"0"}, phrases, uses;
    for (const auto& [from, to] : letter_changes(step.labels))
      changes.push_back(std::to_string(from) + "," + std::to_string(to));
    size_t longest = 0;
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < step.results; ++k) {
        if (const double number = step.numbers[k * count + i]; number != 0)
          uses.push_back("{" + c_number(number) + "," + std::to_string(k) + "}");
      }
      starts.push_back(std::to_string(uses.size())), phrases.push_back(c_text(step.labels[i]));
      longest = std::max(longest, step.labels[i].size());
    }
    if (uses.empty()) uses.push_back("{0,0}");
    const Texts vocabulary{table("unsigned", changes),     table("unsigned", starts),
                           table("char *const", phrases),  table("$_use", uses),
                           std::to_string(changes.size()), std::to_string(count)};
    // Each sum starts from 0, or is missing if the text is blank.
    const std::string first = value(step.first_result);
    body_ += "  " + first + " = " + look_up({Op::lookup, step.arguments, {0, kMissing}}) + ";\n";
    for (u32 k = 1; k < step.results; ++k)
      body_ += "  " + value(step.first_result + k) + " = " + first + ";\n";
    const Texts arguments{"labels[" + std::to_string(places_[step.arguments[0]]) + "]",
                          table("$_vocabulary", {"{" + join(vocabulary, ", ") + "}"}),
                          named("($_match[") + std::to_string(longest + 1) + "]){{0, 0, 0}}",
                          "(char[" + std::to_string(count + 1) + "]){0}", "&" + first};
    body_ +=
        "  " + call(c_runtime::kPhrases, "_add_phrases") + "(" + join(arguments, ", ") + ");\n";
  }

  std::string largest(Span<const u32> values, bool wants_value) {
    const std::string places = place_table(values);
    const std::string position = call(c_runtime::kLargest, "_first_largest") + "(v, " + places +
                                 ", " + std::to_string(values.size) + ")";
    return wants_value ? "v[" + places + "[" + position + "]]" : "(double)" + position;
  }

  // Writes code that copies values to the next free places of the array `v`, each followed by its
  // negation if asked. Returns the C expression for the address of the first copy.
  std::string copied(Span<const u32> values, bool with_negations) {
    const std::string first = "&v[" + std::to_string(values.size ? used_ : 0) + "]";
    for (const u32 each : values) {
      body_ += "  v[" + std::to_string(used_++) + "] = " + value(each) + ";\n";
      if (with_negations) body_ += "  v[" + std::to_string(used_++) + "] = -" + value(each) + ";\n";
    }
    return first;
  }

  void add_trees(const Step& step) {
    const TreeSum& sum = step.sum;
    const TreeTables trees(sum);
    const Span<const u32> all{step.arguments.data(), step.arguments.size()},
        rest = all.after(sum.features);
    for (u32 k = 0; k < step.results; ++k)
      body_ += "  " + value(step.first_result + k) + " = " + value(rest[k]) + ";\n";
    const Texts arguments{copied(all.first(sum.features), true),
                          table("$_node", trees.nodes),
                          table("unsigned", trees.roots),
                          std::to_string(sum.trees.size()),
                          trees.codes.size() > 1 ? table("unsigned", trees.codes) : "NULL",
                          table("$_entry", trees.entries),
                          sum.has_bases ? copied(rest.after(step.results), false) : "NULL",
                          "&" + value(step.first_result)};
    body_ += "  " + call(c_runtime::kTrees, "_add_trees") + "(" + join(arguments, ", ") + ");\n";
  }

  const Program& program_;
  const std::string name_;
  std::vector<size_t> places_;  // of each value in `v`
  size_t used_ = 1, table_count_ = 0;
  std::vector<const char*> runtime_;
  std::string tables_, body_;
  std::string spaces_;  // the name of the table of spaces, once there is one
};

}  // namespace

std::string write_c(const Program& program, const std::string& name) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (name.find_first_of(letters) != 0 ||
      name.find_first_not_of(letters + "0123456789_") != std::string::npos)
    throw InputError("name must be a letter and then letters, digits or _, as in C, but got " +
                     quoted(name));
  return CWriter(program, name).write();
}

}  // namespace vectorforge
