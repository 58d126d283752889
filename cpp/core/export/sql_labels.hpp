// Finding a cell among a model's labels in SQL, whatever the type of its column.
#pragma once

#include "program.hpp"
#include "sql_stages.hpp"

#include <map>

namespace vectorforge {

// As in `predict`, a cell is the label that it spells, with or without the space around it. Failing
// that, it is the label that stands for the same number, time or duration.
class SqlLabels {
 public:
  SqlLabels(const SqlDialect& dialect, SqlStages& stages) : dialect_(dialect), stages_(stages) {}

  // The expression of a `lookup` step on the column, whose cells' text is `cell`. The named values
  // that it reads are added to `term`.
  std::string look_up(const Step& step, const std::string& column, const std::string& cell,
                      SqlTerm& term);

 private:
  const SqlDialect& dialect_;
  SqlStages& stages_;
  std::map<std::string, SqlTerm> readings_;  // by their expressions, so that each is computed once
};

}  // namespace vectorforge
