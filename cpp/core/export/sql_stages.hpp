// SQL has no variables. A value that is used twice becomes a column of a subquery, which the next
// subquery reads. Each such subquery is a stage.
#pragma once

#include "sql_dialect.hpp"

namespace vectorforge {

// An expression, and the named values that it reads.
struct SqlTerm {
  std::string text;
  std::vector<u32> names{};
  size_t depth = 0;  // of its operators

  void also_reads(const SqlTerm& other) {
    names.insert(names.end(), other.names.begin(), other.names.end());
    depth = std::max(depth, other.depth + 1);
  }
};

class SqlStages {
 public:
  // The values get names with a prefix that none of the `taken` names starts with.
  SqlStages(const SqlDialect& dialect, const Texts& taken);

  // Gives the term a column in the first stage that can compute it.
  SqlTerm name(SqlTerm term);

  // The whole query: the table's columns, and then the outputs. `finish(k, value)` turns the value
  // of output k into that of its column, which is called names[k].
  using Finish = std::function<std::string(size_t, const std::string&)>;
  std::string select(const std::string& table, const std::vector<SqlTerm>& outputs,
                     const Texts& names, const Finish& finish);

 private:
  struct Named {
    std::string definition;
    size_t stage, last_needed;  // stages count from 1
  };

  std::string name_of(size_t value) const { return prefix_ + std::to_string(value); }
  std::string stage_name(size_t stage) const { return prefix_ + "stage" + std::to_string(stage); }
  std::string write_stages(const std::string& table, size_t last) const;

  const SqlDialect& dialect_;
  std::string prefix_ = "vf_";
  std::vector<Named> named_;
};

}  // namespace vectorforge
