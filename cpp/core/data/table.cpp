#include "table.hpp"

#include <numeric>
#include <string_view>
#include <unordered_map>

namespace vectorforge {

const Host kNoHost{[](const Texts& labels) { return labels; }, [](const std::string&) {}};

Kind kind_named(const std::string& name) {
  const Texts& names = kind_names();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError("there is no kind of column called " + name);
  return static_cast<Kind>(found - names.begin());
}

void Column::read(size_t first, size_t count, double* out) const {
  const auto fill = [&, start = address(first), step = stride](auto value, auto convert) {
    const char* cell = start;
    for (size_t i = 0; i < count; ++i, cell += step) {
      std::memcpy(&value, cell, sizeof value);
      out[i] = convert(value);
    }
  };
  if (storage == Storage::float64) {
    fill(double{}, [](double value) { return value; });
  } else if (storage == Storage::float32) {
    fill(float{}, [](float value) { return double{value}; });
  } else if (storage == Storage::sparse) {
    for (size_t i = 0; i < count; ++i) out[i] = static_cast<const SparseLine*>(data)->at(first + i);
  } else if (is_coded()) {
    fill(u32{}, [&](u32 code) { return code < recode.size() ? recode[code] : kMissing; });
  } else {
    fill(i32{}, [](i32 value) {
      return value == std::numeric_limits<i32>::min() ? kMissing : static_cast<double>(value);
    });
  }
}

void make_columns(Table& table) {
  if (!table.sparse || !table.columns.empty()) return;
  const SparseLines& by_column = table.sparse->by_column();
  const auto lines = std::make_shared<std::vector<SparseLine>>(table.width());
  table.columns.resize(lines->size());
  for (size_t j = 0; j < lines->size(); ++j) {
    Column& column = table.columns[j];
    (*lines)[j] = by_column[j];
    column.data = &(*lines)[j], column.storage = Storage::sparse, column.owner = lines;
  }
}

Numbers read_all(const Column& column, size_t rows) {
  Numbers values(rows);
  column.read(0, rows, values.data());
  return values;
}

Column owning_column(Numbers values) {
  const auto owned = std::make_shared<const Numbers>(std::move(values));
  Column column = number_column(owned->data());
  column.owner = owned;
  return column;
}

void append_columns(Table& table, std::vector<Numbers> columns) {
  if (table.sparse && !columns.empty()) {
    std::vector<u32> rows(table.rows);
    std::iota(rows.begin(), rows.end(), 0u);
    table = {table.rows, {}, {}, table.sparse->copy(rows, columns)};
    return;
  }
  for (Numbers& values : columns) table.columns.push_back(owning_column(std::move(values)));
}

Table pick_rows(const Table& table, const std::vector<u32>& rows) {
  if (table.sparse) return {rows.size(), {}, table.names, table.sparse->copy(rows, {})};
  Table picked{rows.size(), table.columns, table.names};
  for (Column& column : picked.columns) {
    const size_t width = column.storage == Storage::float64 ? 8 : 4;
    const auto cells = std::make_shared<std::vector<char>>(rows.size() * width);
    for (size_t i = 0; i < rows.size(); ++i)
      std::memcpy(cells->data() + i * width, column.address(rows[i]), width);
    column.data = cells->data(), column.stride = static_cast<std::ptrdiff_t>(width);
    column.owner = cells;
  }
  return picked;
}

Texts distinct_labels(Texts labels) {
  // The byte order of UTF-8 is code-point order.
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  if (!labels.empty() && labels.front().empty()) labels.erase(labels.begin());
  return labels;
}

Texts sorted_labels(const Column& column, size_t rows) {
  const size_t count = column.levels.size();
  std::vector<u8> used(count + 1);
  for (size_t row = 0; row < rows; ++row)
    used[std::min<size_t>(column.stored<u32>(row), count)] = 1;
  Texts labels;
  for (size_t code = 0; code < count; ++code) {
    if (used[code]) labels.push_back(column.levels[code]);
  }
  return distinct_labels(std::move(labels));
}

void recode_to(Column& column, const Texts& labels) {
  column.recode.clear();
  // Hashing a model's thousands of labels would dominate the prediction of one row.
  const bool few = column.levels.size() <= 8;
  std::unordered_map<std::string_view, size_t> positions;
  for (size_t i = 0; !few && i < labels.size(); ++i) positions.emplace(labels[i], i);
  for (const std::string& label : column.levels) {
    size_t position = labels.size();
    if (few) {
      position =
          static_cast<size_t>(std::find(labels.begin(), labels.end(), label) - labels.begin());
    } else if (const auto found = positions.find(label); found != positions.end()) {
      position = found->second;
    }
    const double code = position < labels.size() ? static_cast<double>(position) : kUnseenLevel;
    column.recode.push_back(label.empty() ? kMissing : code);
  }
}

bool is_all_missing(const Column& column, size_t rows) {
  if (has_levels(column.kind)) return sorted_labels(column, rows).empty();
  for (size_t row = 0; row < rows; ++row) {
    if (!std::isnan(column.at(row))) return false;
  }
  return true;
}

}  // namespace vectorforge
