// The binned rows that one worker keeps while it boosts.
#pragma once

#include "../data/limits.hpp"
#include "boosting_plan.hpp"

namespace vectorforge {

using Code = u8;  // a cell's bin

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

  // A row travels as codes and as doubles. The doubles are its columns of many categories, then y,
  // then whichever of a weight, an offset, a group and a time the fit has. Every other column is a
  // code.
  size_t code_columns() const { return coded_.size(); }
  size_t number_columns() const;

  void code(Examples partition, const Extent& extent, CodedRows<Code, double> out) const;

 private:
  friend class ShardTable;

  struct CodedColumn {
    size_t feature, bins;
    BinEdges edges{};
    Limits ends{};  // of all bins but the last
  };

  const BoostingPlan& plan_;
  std::vector<CodedColumn> coded_;
  std::vector<size_t> uncoded_;
};

// The table's rows from `first` to `last`. The coder must outlive it.
class ShardTable {
 public:
  ShardTable(const RowCoder& coder, size_t index, size_t first, size_t last);

  // `rows` start at `first_row` of the table. Keeps those in this shard, and returns their number.
  // Several threads may add different rows at once.
  size_t add(CodedRows<const Code, const double> rows, size_t first_row);

  // Runs the fit. Call it once, after all of the shard's rows have been added.
  Model fit(std::optional<Examples> validation, Shard::Exchange exchange, const Runtime& runtime,
            const Host& host = kNoHost);

 private:
  Labels take_labels();

  const RowCoder& coder_;
  const size_t index_, first_, rows_;
  std::vector<BinnedColumn> binned_;  // for each feature
  std::vector<Numbers> numbers_;
};

}  // namespace vectorforge
