#include "sql_stages.hpp"

#include "../support/text.hpp"

namespace vectorforge {

// DuckDB's limit of 1,000 on the depth of expressions counts the stages too.
static constexpr size_t kMostStages = 150;
// Older versions of SQLite take 127 arguments in a call.
static constexpr size_t kJsonGroup = 100;

SqlStages::SqlStages(const SqlDialect& dialect, const Texts& taken) : dialect_(dialect) {
  const auto clashes = [&](const std::string& name) {
    const auto is_alike = [](char own, char other) {
      return own == (other | (own == '_' ? 0 : 32));
    };
    return name.size() >= prefix_.size() &&
           std::equal(prefix_.begin(), prefix_.end(), name.begin(), is_alike);
  };
  while (std::any_of(taken.begin(), taken.end(), clashes)) prefix_ += "_";
}

SqlTerm SqlStages::name(SqlTerm term) {
  if (term.names.size() == 1 && term.text == name_of(term.names[0])) return term;
  size_t stage = 1;
  for (const u32 read : term.names) stage = std::max(stage, named_[read].stage + 1);
  dialect_.check_limit(stage, kMostStages, "subqueries");
  for (const u32 read : term.names)
    named_[read].last_needed = std::max(named_[read].last_needed, stage - 1);
  named_.push_back({std::move(term.text), stage, stage});
  return {name_of(named_.size() - 1), {static_cast<u32>(named_.size() - 1)}};
}

// In DuckDB each stage has all earlier columns and the table's. In the other engines the stages are
// inside a subquery for one row of the table, and hand on only what is still needed.
std::string SqlStages::write_stages(const std::string& table, size_t last) const {
  const bool has_table = dialect_.engine == SqlDialect::duckdb;
  std::vector<Texts> columns(last + 1, has_table ? Texts{"*"} : Texts{});
  for (size_t v = 0; v < named_.size(); ++v) {
    const auto& [definition, stage, last_needed] = named_[v];
    if (stage > last) continue;
    columns[stage].push_back(definition + " AS " + name_of(v));
    for (size_t later = stage + 1; !has_table && later <= std::min(last, last_needed); ++later)
      columns[later].push_back(name_of(v));
  }
  Texts stages;
  for (size_t stage = 1; stage <= last; ++stage) {
    dialect_.check_limit(columns[stage].size(), dialect_.most_columns, "columns in a subquery");
    std::string source = stage > 1 ? stage_name(stage - 1) : has_table ? table : "";
    if (!source.empty()) source = "\nFROM " + source + (has_table ? " AS t" : "");
    stages.push_back(stage_name(stage) + " AS (SELECT\n  " + join(columns[stage], ",\n  ") +
                     source + dialect_.fence + ")");
  }
  return "WITH " + join(stages, ",\n") + "\n";
}

std::string SqlStages::select(const std::string& table, const std::vector<SqlTerm>& outputs,
                              const Texts& names, const Finish& finish) {
  Texts values;
  std::vector<u32> read;
  for (const SqlTerm& output : outputs) {
    const SqlTerm named = name(output);
    values.push_back(named.text), read.push_back(named.names[0]);
  }
  size_t last = 0;
  for (const Named& each : named_) last = std::max(last, each.stage);
  for (const u32 value : read) named_[value].last_needed = last;
  const std::string stages = write_stages(table, last), from = "\nFROM " + stage_name(last);
  const auto finished = [&](const auto& value_of) {
    Texts columns;
    for (size_t k = 0; k < values.size(); ++k)
      columns.push_back(finish(k, value_of(k)) + " AS " + names[k]);
    return join(columns, ",\n  ");
  };
  const auto own_value = [&](size_t k) { return values[k]; };

  if (dialect_.engine == SqlDialect::duckdb) {
    Texts all;
    for (size_t v = 0; v < named_.size(); ++v) all.push_back(name_of(v));
    // When two columns share a name, DuckDB renames the later one. So the inner query lists the
    // outputs first, where they keep their names, and the outer query moves them to the end.
    const std::string listed = join(names, ", ");
    return stages + "SELECT * EXCLUDE (" + listed + "), " + listed + "\nFROM (SELECT\n  " +
           finished(own_value) + ",\n  * EXCLUDE (" + join(all, ", ") + ")" + from + ")";
  }
  // A column of the table that is named like the output would hide it. This clause then fails,
  // because the name in it is ambiguous.
  const std::string guard = "\nWHERE NOT EXISTS (SELECT " + names[0] + " FROM " + table +
                            " AS t, (SELECT 1 AS " + names[0] + ") AS s WHERE 0 = 1)";
  if (dialect_.engine == SqlDialect::postgresql)
    return "SELECT t.*, s.*\nFROM " + table + " AS t, LATERAL (\n" + stages + "SELECT\n  " +
           finished(own_value) + from + ") AS s" + guard;
  if (values.size() == 1) {
    const auto subquery = [&](size_t) {
      return "(\n" + stages + "SELECT " + values[0] + from + ")";
    };
    return "SELECT t.*, " + finished(subquery) + "\nFROM " + table + " AS t" + guard;
  }
  // SQLite has no LATERAL, but a table-valued function may read the row. So the values go as JSON.
  // That may keep only 15 digits, so each value is paired with the remainder that it loses.
  for (std::string& value : values) {
    value = "json_array(" + value + ", ifnull(" + value + " - json_extract(json_array(" + value +
            "), '$[0]'), 0))";
  }
  Texts groups;
  for (size_t k = 0; k < values.size(); k += kJsonGroup) {
    const Texts group(values.data() + k, values.data() + std::min(values.size(), k + kJsonGroup));
    groups.push_back("json_array(" + join(group, ", ") + ")");
  }
  const auto extracted = [](size_t k) {
    const std::string pair = "json_extract(s.value, '$[" + std::to_string(k / kJsonGroup) + "][" +
                             std::to_string(k % kJsonGroup) + "]";
    return "(" + pair + "[0]') + " + pair + "[1]'))";
  };
  return "SELECT t.*,\n  " + finished(extracted) + "\nFROM " + table + " AS t, json_each((\n" +
         stages + "SELECT json_array(json_array(" + join(groups, ", ") + "))" + from + ")) AS s" +
         guard;
}

}  // namespace vectorforge
