#include "shard_table.hpp"

#include "../learners/fit_on_features.hpp"

#include <utility>

#include "shard_splitter.hpp"

namespace vectorforge {

RowCoder::RowCoder(const BoostingPlan& plan, const Sketches& bins) : plan_(plan) {
  const std::vector<Feature>& features = plan.schema_.features;
  auto sketch = bins.begin();
  for (size_t j = 0; j < features.size(); ++j) {
    if (has_many_levels(features[j])) {
      uncoded_.push_back(j);
      continue;
    }
    CodedColumn& column = coded_.emplace_back(CodedColumn{j, features[j].levels.size() + 1});
    if (!plan.is_numeric(j)) continue;
    column.edges = edges_of(sketch++->ranges), column.bins = column.edges.lowest.size();
    column.edges.are_levels = features[j].kind == Kind::ordered;
    const Numbers& highest = column.edges.highest;
    column.ends =
        Limits(column.bins > 2 ? Numbers(highest.begin() + 1, highest.end() - 1) : Numbers{});
  }
}

size_t RowCoder::number_columns() const {
  size_t count = uncoded_.size() + 1;
  for (const auto& other : kOtherLabels) count += !(plan_.labels_.*other.second).empty();
  return count;
}

void RowCoder::code(Examples partition, const Extent& extent, CodedRows<Code, double> out) const {
  const Labels labels = plan_.read(partition, extent);
  const size_t rows = labels.rows;
  const auto read_column = [&](size_t feature, double* values) {
    partition.table.columns[feature].read(0, rows, values);
    for (size_t row = 0; row < rows; ++row) plan_.checked_cell(feature, values[row]);
  };
  Numbers values(rows);
  std::vector<u32> bins(rows);
  for (const CodedColumn& column : coded_) {
    read_column(column.feature, values.data());
    if (plan_.is_numeric(column.feature)) {
      column.ends.locate(values.data(), rows, bins.data());
    } else {
      for (size_t row = 0; row < rows; ++row)
        bins[row] = std::isnan(values[row]) ? 0 : static_cast<u32>(std::max(0.0, values[row])) + 1;
    }
    for (const u32 bin : bins)
      *out.codes++ = static_cast<Code>(std::min<size_t>(bin, column.bins - 1));
  }
  for (const size_t feature : uncoded_)
    read_column(feature, std::exchange(out.numbers, out.numbers + rows));
  for (size_t row = 0; row < rows; ++row) *out.numbers++ = labels.target().at(row);
  for (const auto& other : kOtherLabels) {
    const Numbers& numbers = labels.*other.second;
    if (numbers.empty() != (plan_.labels_.*other.second).empty()) reject_changed_partition();
    out.numbers = std::copy(numbers.begin(), numbers.end(), out.numbers);
  }
}

ShardTable::ShardTable(const RowCoder& coder, size_t index, size_t first, size_t last)
    : coder_(coder),
      index_(index),
      first_(first),
      rows_(last - first),
      binned_(coder.plan_.schema_.features.size()),
      numbers_(coder.number_columns()) {
  for (Numbers& column : numbers_) column.resize(rows_);
  for (const RowCoder::CodedColumn& coded : coder.coded_) {
    binned_[coded.feature] = {coded.bins, std::vector<u8>(rows_ + kSetRows), coded.edges};
  }
}

size_t ShardTable::add(CodedRows<const Code, const double> given, size_t first_row) {
  const size_t begin = std::max(first_, first_row),
               end = std::min(first_ + rows_, first_row + given.rows);
  if (begin >= end) return 0;
  const size_t from = begin - first_row, to = begin - first_, count = end - begin;
  for (size_t k = 0; k < coder_.coded_.size(); ++k) {
    std::copy_n(given.codes + k * given.rows + from, count,
                &binned_[coder_.coded_[k].feature].bins[to]);
  }
  for (size_t k = 0; k < numbers_.size(); ++k)
    std::copy_n(given.numbers + k * given.rows + from, count, &numbers_[k][to]);
  return count;
}

Labels ShardTable::take_labels() {
  const Labels& whole = coder_.plan_.labels_;
  const size_t y = coder_.uncoded_.size();
  std::vector<LabelColumn> others;
  for (const auto& [role, member] : kOtherLabels) {
    if ((whole.*member).empty()) continue;
    others.push_back({role, number_column(numbers_[y + 1 + others.size()].data()), rows_});
  }
  Labels labels =
      coder_.plan_.make_labels(rows_, number_column(numbers_[y].data()), std::move(others));
  labels.target().lowest = whole.target().lowest, labels.target().highest = whole.target().highest;
  // The labels have copied all but a y of numbers.
  numbers_.resize(y + !whole.target().is_classification());
  return labels;
}

Model ShardTable::fit(std::optional<Examples> validation, Shard::Exchange exchange,
                      const Runtime& runtime, const Host& host) {
  const BoostingPlan& plan = coder_.plan_;
  const Schema& schema = plan.schema_;
  const Shard shard =
      rows_ == plan.rows_ ? Shard() : Shard(index_, plan.rows_ - rows_, std::move(exchange));
  Labels labels = take_labels();
  labels.shard = &shard;
  // The fit reads only the columns that are not binned.
  Table table{rows_, std::vector<Column>(schema.features.size()), {}};
  for (size_t k = 0; k < coder_.uncoded_.size(); ++k) {
    Column& column = table.columns[coder_.uncoded_[k]] = number_column(numbers_[k].data());
    column.kind = Kind::category;
  }

  // The table of a fallback has the first of these columns, and so the same bins.
  const DerivedTables tables(plan.columns_, plan.features_.map(), [&](const FeatureMap& map) {
    Table first = table;
    first.columns.resize(map.size(plan.columns_));
    return first;
  });

  Parameters parameters = plan.parameters_;
  const Outcome outcome = Outcome::of(labels);
  const ShardBins bins{binned_, shard.is_whole() ? make_histogram_splitter : make_shard_splitter};
  FitContext fit{table,   plan.columns_, labels,  labels,
                 outcome, parameters,    runtime, {std::move(validation), nullptr, {}, &bins},
                 {}};
  return plan.make_model(fit, fit_on_features(*find_learner("GradientBoosting"), fit, tables),
                         host);
}

}  // namespace vectorforge
