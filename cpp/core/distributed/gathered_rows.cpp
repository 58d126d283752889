#include "gathered_rows.hpp"

#include "../data/midnights.hpp"
#include "../data/words.hpp"

#include <numeric>

namespace vectorforge {

namespace {

Column coded_column(std::vector<i32> codes, Kind kind, Texts levels) {
  const auto owned = std::make_shared<const std::vector<i32>>(std::move(codes));
  Column column{owned->data(), sizeof(i32), Storage::int32, kind, std::move(levels), {}};
  column.owner = owned;
  return column;
}

Column text_column(Texts cells) {
  const size_t rows = cells.size();
  std::vector<i32> codes(rows);
  std::iota(codes.begin(), codes.end(), 0);
  Column column = coded_column(std::move(codes), Kind::text, std::move(cells));
  read_as_text(column, rows);
  return column;
}

// Categories get their labels back, since features are derived from the words of those too.
Column column_of(const Feature& feature, Numbers values) {
  if (!has_levels(feature.kind)) {
    Column column = owning_column(std::move(values));
    if (feature.kind != Kind::empty) column.kind = feature.kind;
    return column;
  }
  std::vector<i32> codes;
  for (const double value : values) codes.push_back(value >= 0 ? static_cast<i32>(value) : -1);
  Column column = coded_column(std::move(codes), feature.kind, feature.levels);
  recode_to(column, feature.levels);
  return column;
}

}  // namespace

RowBundle bundle_rows(const Table& partition, const Schema& schema, const Labels& labels,
                      const std::vector<u32>& rows, size_t first_row) {
  RowBundle bundle;
  for (const u32 row : rows) {
    bundle.numbers.push_back(static_cast<double>(first_row + row));
    for (size_t j = 0; j < schema.features.size(); ++j) {
      const Column& column = partition.columns[j];
      const double value = column.at(row);
      bundle.numbers.push_back(value);
      if (schema.features[j].kind == Kind::time)
        bundle.numbers.push_back(midnight_offset(column, value));
      if (schema.features[j].kind == Kind::text)
        bundle.texts.push_back(std::isnan(value) ? "" : column.levels[column.stored<u32>(row)]);
    }
    bundle.numbers.push_back(labels.target().at(row));
    for (const auto& [role, member] : kOtherLabels) {
      if (!(labels.*member).empty()) bundle.numbers.push_back((labels.*member)[row]);
    }
  }
  return bundle;
}

GatheredRows::GatheredRows(std::vector<RowBundle> bundles, const Schema& schema,
                           const Labels& like) {
  const std::vector<Feature>& features = schema.features;
  for (const auto& [role, member] : kOtherLabels) {
    if (!(like.*member).empty()) other_labels.push_back({role, {}});
  }
  std::vector<Numbers> numbers(1 + features.size() + 1 + other_labels.size());
  for (const Feature& feature : features) {
    if (feature.kind == Kind::time) numbers.emplace_back();
  }
  std::vector<Texts> texts(features.size());
  for (RowBundle& each : bundles) {
    RowBundle bundle = std::move(each);  // so that each is freed once it is read
    for (size_t number = 0, text = 0; number < bundle.numbers.size();) {
      for (Numbers& column : numbers) column.push_back(bundle.numbers.at(number++));
      for (size_t j = 0; j < features.size(); ++j) {
        if (features[j].kind == Kind::text) texts[j].push_back(std::move(bundle.texts.at(text++)));
      }
    }
  }
  auto next = std::make_move_iterator(numbers.begin());
  positions = *next++;
  table.rows = positions.size();
  for (size_t j = 0; j < features.size(); ++j, ++next) {
    table.columns.push_back(features[j].kind == Kind::text ? text_column(std::move(texts[j]))
                                                           : column_of(features[j], *next));
    if (features[j].kind != Kind::time) continue;
    const Numbers offsets = *++next;
    Column& times = table.columns.back();
    for (size_t row = 0; row < table.rows; ++row) {
      if (!std::isnan(offsets[row])) times.midnights[times.at(row)] = offsets[row];
    }
  }
  targets = owning_column(*next++);
  for (LabelColumn& label : other_labels)
    label.column = owning_column(*next++), label.rows = table.rows;
}

}  // namespace vectorforge
