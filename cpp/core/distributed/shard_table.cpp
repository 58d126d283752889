#include "shard_table.hpp"

#include "../learners/fit_on_features.hpp"
#include "../tree/partitioner.hpp"

#include <utility>

#include "shard_splitter.hpp"

namespace vectorforge {

namespace {

BinEdges edges_of(const std::vector<ValueRange>& bins) {
  BinEdges edges{{0}, {0}, {0}};
  for (size_t b = 0; b < bins.size(); ++b) {
    edges.lowest.push_back(bins[b].low), edges.highest.push_back(bins[b].high);
    // A row that the bins were not made from joins the bin below its value.
    edges.reach.push_back(b + 1 < bins.size() ? std::nextafter(bins[b + 1].low, -kInfinity)
                                              : kInfinity);
  }
  return edges;
}

Numbers limits_of(const BinEdges& edges, bool has_thresholds) {
  Numbers limits(edges.reach.begin() + 1, edges.reach.end());
  for (size_t above = 2; has_thresholds && above < edges.lowest.size(); ++above) {
    for (size_t below = 1; below < above; ++below) limits.push_back(edges.threshold(below, above));
  }
  limits.push_back(kInfinity);
  std::sort(limits.begin(), limits.end());
  limits.erase(std::unique(limits.begin(), limits.end()), limits.end());
  return limits;
}

}  // namespace

RowCoder::RowCoder(const BoostingPlan& plan, const Sketches& bins) : plan_(plan) {
  const std::vector<Feature>& features = plan.schema_.features;
  auto sketch = bins.begin();
  for (size_t j = 0; j < features.size(); ++j) {
    if (has_many_levels(features[j])) {
      uncoded_.push_back(j);
      continue;
    }
    CodedColumn& column = coded_.emplace_back(CodedColumn{j, {}, {}, {0}});
    for (size_t level = 1; !plan.is_numeric(j) && level <= features[j].levels.size(); ++level)
      column.bin_of_code.push_back(static_cast<u8>(level));
    if (!plan.is_numeric(j)) continue;
    column.edges = edges_of(sketch++->ranges);
    column.edges.are_levels = features[j].kind == Kind::ordered;
    column.limits = limits_of(column.edges, plan.routes_rows_);
    size_t bin = 1;
    for (const double limit : column.limits) {
      while (bin + 1 < column.edges.reach.size() && column.edges.reach[bin] < limit) ++bin;
      column.bin_of_code.push_back(static_cast<u8>(bin));
    }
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
  for (const CodedColumn& column : coded_) {
    read_column(column.feature, values.data());
    Code* codes = std::exchange(out.codes, out.codes + rows);
    const auto write = [&](size_t row, size_t position) {
      codes[row] = std::isnan(values[row]) ? 0 : static_cast<Code>(position + 1);
    };
    if (plan_.is_numeric(column.feature)) {
      locate_values(column.limits, {values.data(), rows}, write);
    } else {
      for (size_t row = 0; row < rows; ++row)
        write(row, values[row] > 0 ? static_cast<size_t>(values[row]) : 0);
    }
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
    BinnedColumn& column = binned_[coded.feature];
    const bool is_numeric = coder.plan_.is_numeric(coded.feature);
    column.count = is_numeric ? coded.edges.lowest.size() : coded.bin_of_code.size();
    column.edges = coded.edges;
    column.bins.resize(rows_);
    if (is_numeric && coder.plan_.routes_rows_)
      column.codes.resize(rows_), column.limits = coded.limits.data();
  }
}

size_t ShardTable::add(CodedRows<const Code, const double> given, size_t first_row) {
  const size_t begin = std::max(first_, first_row),
               end = std::min(first_ + rows_, first_row + given.rows);
  if (begin >= end) return 0;
  const size_t from = begin - first_row, to = begin - first_, count = end - begin;
  for (size_t k = 0; k < coder_.coded_.size(); ++k) {
    const RowCoder::CodedColumn& coded = coder_.coded_[k];
    BinnedColumn& column = binned_[coded.feature];
    const Code* codes = given.codes + k * given.rows + from;
    std::transform(codes, codes + count, &column.bins[to],
                   [bin = coded.bin_of_code.data()](Code code) { return bin[code]; });
    if (column.limits) std::copy_n(codes, count, &column.codes[to]);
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
