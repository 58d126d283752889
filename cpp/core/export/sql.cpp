#include "sql.hpp"

#include "../support/text.hpp"
#include "sql_arithmetic.hpp"
#include "sql_cells.hpp"
#include "sql_formats.hpp"
#include "sql_labels.hpp"
#include "sql_stages.hpp"
#include "sql_trees.hpp"
#include "sql_words.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A sum of n terms is an expression of depth n, and the engines allow 1,000.
constexpr size_t kLongestSum = 250;
// Older versions of SQLite have room for about 100 open brackets and operators.
constexpr size_t kDeepestTerm = 12;
constexpr size_t kLongestCall = 100;

class SqlWriter {
 public:
  SqlWriter(const Program& program, const SqlDialect& dialect, SqlStages& stages)
      : program_(program),
        dialect_(dialect),
        stages_(stages),
        uses_(program.count_uses()),
        terms_(uses_.size()),
        reals_(readings_of_reals(program)),
        labels_(dialect, stages) {
    program.for_each_needed([&](const Step& step) {
      if (step.op == Op::trees) return add_trees(step);
      if (step.op == Op::phrases) return add_phrases(step);
      const bool is_guarded = step.may_leave_range && dialect.engine == SqlDialect::postgresql;
      if (is_guarded) name_arguments(step);
      SqlTerm term;
      Texts arguments;
      for (const u32 argument : step.arguments)
        term.also_reads(terms_[argument]), arguments.push_back(terms_[argument].text);
      if (step.op == Op::input) {
        term = read(step);
      } else if (step.op == Op::lookup) {
        term.text = labels_.look_up(step, columns_.at(step.arguments[0]), arguments[0], term);
      } else if (is_guarded) {
        term.text = guarded_arithmetic(step.op, arguments[0], arguments[1], dialect);
      } else {
        term.text = expression(step, arguments);
      }
      // One-hot indicators could pass the limit on columns, so they are repeated where needed.
      const bool is_cheap = step.op == Op::constant || (step.op == Op::equals && term.depth == 1);
      keep(step.first_result, std::move(term), is_cheap);
    });
  }

  const SqlTerm& term(u32 value) const { return terms_[value]; }

 private:
  void keep(u32 value, SqlTerm term, bool is_cheap = false) {
    const bool needs_name = (uses_[value] > 1 && !is_cheap) || term.depth > kDeepestTerm;
    terms_[value] = needs_name ? stages_.name(std::move(term)) : std::move(term);
  }

  void name_arguments(const Step& step) {
    for (const u32 argument : step.arguments) terms_[argument] = stages_.name(terms_[argument]);
  }

  void add_phrases(const Step& step) {
    const u32 input = step.arguments[0];
    u32 value = step.first_result;
    for (SqlTerm& sum : phrase_sums(step, columns_.at(input), terms_[input], dialect_, stages_))
      terms_[value++] = std::move(sum);
  }

  std::string number(double value) const { return dialect_.number(value); }

  SqlTerm read(const Step& step) {
    const size_t position = static_cast<size_t>(step.numbers[0]);
    const Feature& input = program_.inputs[position];
    const SqlCells cells(dialect_, columns_[step.first_result] = input.name);
    if (has_levels(input.kind)) return {cells.label_text()};
    if (!input.format.empty())
      return read_formatted_column(input, reals_[position], dialect_, stages_);
    return {input.kind == Kind::number ? cells.number(reals_[position])
                                       : cells.seconds(input.kind)};
  }

  // Joins the parts in groups, and then the groups, so that no list is too long.
  static std::string grouped(Texts parts, const std::string& open, const std::string& separator) {
    while (parts.size() > 1) {
      Texts groups;
      for (size_t k = 0; k < parts.size(); k += kLongestCall) {
        const Texts group(parts.data() + k,
                          parts.data() + std::min(parts.size(), k + kLongestCall));
        groups.push_back(group.size() == 1 ? group[0] : open + join(group, separator) + ")");
      }
      parts = std::move(groups);
    }
    return parts[0];
  }

  std::string expression(const Step& step, Texts a) const {
    const Numbers& numbers = step.numbers;
    std::string text;
    switch (step.op) {
      case Op::constant:
        return number(numbers[0]);
      case Op::add:
        return "(" + a[0] + " + " + a[1] + ")";
      case Op::subtract:
        return "(" + a[0] + " - " + a[1] + ")";
      case Op::multiply:
        return "(" + a[0] + " * " + a[1] + ")";
      case Op::divide:
        return "(" + a[0] + " / " + a[1] + ")";
      case Op::above:
        return "CASE WHEN " + a[0] + " > " + a[1] + " THEN " + a[2] + " ELSE " + a[3] + " END";
      case Op::equals:
        return "CASE WHEN " + a[0] + " = " + a[1] + " THEN " + number(1) + " ELSE " + number(0) +
               " END";
      case Op::power_of_two:
        return "power(" + number(2) + ", " + a[0] + ")";
      case Op::function:
        return function_call(step.labels[0], a[0], dialect_);
      case Op::dot:
        for (size_t k = 0; k < a.size(); ++k) a[k] += " * " + number(numbers[k]);
        return "(" + grouped(std::move(a), "(", " + ") + ")";
      case Op::largest:
        return grouped(std::move(a), dialect_.engine == SqlDialect::sqlite ? "max(" : "GREATEST(",
                       ", ");
      case Op::first_largest:
        for (size_t k = 1; k < a.size(); ++k)
          text += " WHEN " + a[k] + " THEN " + std::to_string(k - 1);
        return "CASE " + a[0] + text + " END";
      default:
        return median(a, numbers);
    }
  }

  std::string median(Texts values, const Numbers& weights) const {
    for (size_t k = 0; k < values.size(); ++k)
      values[k] = "(" + values[k] + ", " + number(weights[k]) + ")";
    const double half = std::accumulate(weights.begin(), weights.end(), 0.0) / 2;
    return "(WITH votes(v, w) AS (VALUES " + join(values, ", ") +
           ") SELECT min(v) FROM (SELECT v, sum(w) OVER (ORDER BY v) AS reached FROM votes) AS "
           "sums WHERE reached >= " +
           number(half) + ")";
  }

  void add_trees(const Step& step) {
    const TreeSum& sum = step.sum;
    const auto argument = [&](size_t k) -> const SqlTerm& { return terms_[step.arguments[k]]; };
    Texts features;
    for (size_t j = 0; j < sum.features; ++j) features.push_back(argument(j).text);
    std::vector<SqlTerm> sums;
    for (size_t k = 0; k < step.results; ++k) sums.push_back(argument(sum.features + k));
    std::vector<size_t> lengths(sums.size());
    // DuckDB's time to plan a sum grows with the square of its length, so it gets more stages.
    const size_t longest = dialect_.engine == SqlDialect::duckdb
                               ? std::clamp<size_t>(sum.trees.size() / 100, 16, kLongestSum)
                               : kLongestSum;

    for (const ExportedTree& tree : sum.trees) {
      std::vector<u32> outputs, read;
      for (const LeafEntry& entry : tree.entries) outputs.push_back(entry.output);
      for (const ExportedNode& node : tree.nodes) {
        if (node.right) read.push_back(node.feature);
      }
      for (std::vector<u32>* list : {&outputs, &read}) {
        std::sort(list->begin(), list->end());
        list->erase(std::unique(list->begin(), list->end()), list->end());
      }
      for (const u32 k : outputs) {
        std::optional<std::string> text = tree_case(tree, k, features, dialect_, tests_);
        if (!text && !sum.has_bases) continue;
        if (lengths[k] == longest) sums[k] = stages_.name(std::move(sums[k])), lengths[k] = 0;
        if (sum.has_bases) {
          const SqlTerm& base = argument(sum.features + sums.size() + k);
          text = "(" + text.value_or(number(0)) + " - " + base.text + ")";
          sums[k].also_reads(base);
        }
        sums[k].text += "\n    + " + *text, ++lengths[k];
        for (const u32 j : read) sums[k].also_reads(argument(j));
      }
    }
    for (u32 k = 0; k < step.results; ++k)
      terms_[step.first_result + k] = stages_.name(std::move(sums[k]));
  }

  const Program& program_;
  const SqlDialect& dialect_;
  SqlStages& stages_;
  const std::vector<u32> uses_;
  std::vector<SqlTerm> terms_;
  const std::vector<RealIs> reals_;
  SqlLabels labels_;
  std::map<u32, std::string> columns_;  // the name of the column that each input's value is from
  size_t tests_ = 0;
};

std::string class_literal(const Classes& classes, size_t k, const SqlDialect& dialect) {
  if (classes.kind == LabelKind::text) return dialect.text(classes.texts[k]);
  if (classes.kind == LabelKind::boolean) return classes.numbers[k] != 0 ? "TRUE" : "FALSE";
  const auto is_whole = [](double number) {
    return number == std::floor(number) && std::fabs(number) <= 0x1p53;
  };
  return std::all_of(classes.numbers.begin(), classes.numbers.end(), is_whole)
             ? std::to_string(static_cast<i64>(classes.numbers[k]))
             : dialect.number(classes.numbers[k]);
}

}  // namespace

std::string write_sql(const Program& program, const Texts& table, const std::string& dialect_name) {
  const SqlDialect dialect(dialect_name);
  Texts parts, inputs, outputs;
  for (const std::string& part : table) {
    if (part.empty() || !is_valid_text(part))
      throw InputError("table has a name that is empty or not valid text");
    parts.push_back(dialect.identifier(part));
  }
  if (parts.empty() || parts.size() > 3)
    throw InputError("table must be a name, or a schema's name and a table's");
  for (const Feature& input : program.inputs) inputs.push_back(input.name);
  for (const ProgramOutput& output : program.outputs) outputs.push_back(output.name);
  dialect.check_limit(outputs.size(), dialect.most_columns / 2, "outputs");
  dialect.check_names(inputs, outputs);

  inputs.push_back(table.back());
  SqlStages stages(dialect, inputs);
  const SqlWriter writer(program, dialect, stages);
  std::vector<SqlTerm> values;
  for (const ProgramOutput& output : program.outputs) values.push_back(writer.term(output.value));
  for (std::string& name : outputs) name = dialect.identifier(name);
  return stages.select(join(parts, "."), values, outputs, [&](size_t k, const std::string& value) {
    const Classes& classes = program.outputs[k].classes;
    std::string labels;
    for (size_t c = 0; c < classes.size(); ++c)
      labels += " WHEN " + std::to_string(c) + " THEN " + class_literal(classes, c, dialect);
    return labels.empty() ? value : "CASE " + value + labels + " END";
  });
}

}  // namespace vectorforge
