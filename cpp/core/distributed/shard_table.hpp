// The binned rows that one worker keeps while it boosts.
#pragma once

#include "boosting_plan.hpp"

namespace vectorforge {

using Code = std::uint16_t;

// Some consecutive rows of the table, on their way to a shard. Both arrays lie column by column.
template <class CodeType, class Number>
struct CodedRows {
  size_t rows;
  CodeType* codes;  // RowCoder::code_columns()
  Number* numbers;  // RowCoder::number_columns()
};

// Turns partitions into coded rows, once the bins are known. The plan must outlive it.
class RowCoder {
 public:
  RowCoder(const BoostingPlan& plan, const Sketches& bins);

  // Every column but those of many categories has codes. The numbers are those columns, and then
  // y, the weights and the offsets if there are any.
  size_t code_columns() const { return coded_.size(); }
  size_t number_columns() const;

  void code(Examples partition, const Extent& extent, CodedRows<Code, double> out) const;

 private:
  friend class ShardTable;

  // Code 0 is a missing value. A category's code is its bin. Code c of a number stands for the
  // values up to limits[c - 1], which are the ends of the bins, and every possible threshold too
  // if rows must be routed.
  struct CodedColumn {
    size_t feature;
    BinEdges edges;
    Numbers limits;
    std::vector<u8> bin_of_code;
  };

  const BoostingPlan& plan_;
  std::vector<CodedColumn> coded_;
  std::vector<size_t> uncoded_;
};

// The table's rows from `first` to `last`. The coder must outlive it.
class ShardTable {
 public:
  ShardTable(const RowCoder& coder, size_t index, size_t first, size_t last);

  // Keeps and counts those of the rows that are its own. They start at `first_row` of the table.
  // Several threads may add different rows at once.
  size_t add(CodedRows<const Code, const double> rows, size_t first_row);

  // Once it has all its rows. It can be fitted only once.
  Model fit(std::optional<Examples> validation, Shard::Exchange exchange, const Runtime& runtime);

 private:
  Labels take_labels();

  const RowCoder& coder_;
  const size_t index_, first_, rows_;
  std::vector<BinnedColumn> binned_;  // for each feature
  std::vector<Numbers> numbers_;
};

}  // namespace vectorforge
