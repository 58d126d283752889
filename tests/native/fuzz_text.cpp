// A libFuzzer target for the rules about text. Each line of the input is a cell of one column.
#include "core/data/cells.hpp"
#include "core/data/formats.hpp"
#include "core/data/schema.hpp"
#include "core/data/words.hpp"
#include "core/support/text.hpp"

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <set>
#include <sstream>

using namespace vectorforge;

namespace {

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", rule);
  std::abort();
}

bool are_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

void check_cell(const std::string& cell) {
  const std::string text(trimmed(cell));
  require(trimmed(text) == text, "trimming twice changes nothing");
  parse_time(text), parse_duration(text), parse_boolean(text, true);
  const double number = parse_plain_number(text);
  if (std::isnan(number)) return;
  require(number == std::strtod(text.c_str(), nullptr),
          "a number is read as the C library reads it");
  require(parse_number(format_number(number)) == number, "a number that is written reads back");
}

struct TextTable {
  explicit TextTable(const Texts& cells) : codes(cells.size()) {
    std::iota(codes.begin(), codes.end(), 0);
    table = {
        cells.size(), {{codes.data(), sizeof(i32), Storage::int32, Kind::text, cells, {}}}, {}};
  }

  std::vector<i32> codes;
  Table table;
};

std::optional<Schema> learn(Table& table) try {
  return Schema::learn(table);
} catch (const InputError&) {
  return std::nullopt;
}

// A cluster decides what a column holds from a few cells of each partition.
void check_telling_cells(const Texts& cells, const std::optional<Schema>& schema) {
  if (readings_of(cells).formats.empty()) return;
  Texts few;
  for (const size_t position : telling_cells(cells).value_or(std::vector<size_t>{}))
    few.push_back(cells[position]);
  TextTable sample(few);
  const std::optional<Schema> other = learn(sample.table);
  require(!schema == !other && (!schema || schema->features == other->features),
          "the telling cells give the schema that all cells give");
}

void check_column(const Texts& cells) {
  TextTable training(cells), again(cells), reversed({cells.rbegin(), cells.rend()});
  const std::optional<Schema> schema = learn(training.table), other = learn(reversed.table);
  require(!schema == !other,
          "whether a column is refused does not depend on the order of the rows");
  check_telling_cells(cells, schema);
  if (!schema) return;
  const Feature& feature = schema->features[0];
  require(is_valid_format(feature.format, feature.kind), "a model file can hold the format");
  require(schema->features == other->features,
          "the schema does not depend on the order of the rows");
  schema->bind(again.table);
  if (schema->features[0].kind == Kind::empty) return;  // No model reads such a column.
  for (size_t row = 0; row < cells.size(); ++row) {
    require(are_same(training.table.columns[0].at(row), again.table.columns[0].at(row)),
            "a prediction reads the training cells as the fit did");
    require(feature.format.empty() ||
                std::isnan(again.table.columns[0].at(row)) == is_missing_marker(cells[row]),
            "a format reads every training cell");
  }
}

// An export finds a phrase as a substring, and the core by listing the phrases of a cell.
void check_phrases(const std::string& cell, const std::string& other) {
  const std::string plain = plain_text(cell);
  require(plain_text(plain) == plain, "plain text stays as it is");
  std::set<std::string_view> own;
  for_each_phrase(plain, true, [&](std::string_view phrase) { own.insert(phrase); });
  for_each_phrase(plain_text(other), true, [&](std::string_view phrase) {
    require(own.count(phrase) == (plain.find(phrase) != plain.npos),
            "a cell has a phrase exactly if its plain text does");
  });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* data, size_t size) {
  std::istringstream input({reinterpret_cast<const char*>(data), size});
  Texts cells;
  for (std::string cell; std::getline(input, cell);) check_cell(cell), cells.push_back(cell);
  if (cells.empty()) return 0;
  check_phrases(cells[0], cells.back());
  check_column(cells);

  // Some rules apply only to a column of many labels, so vary the first cell's last digit or two.
  const size_t digit = cells[0].find_last_of("0123456789");
  for (int i = 0; digit != std::string::npos && i < 40; ++i)
    cells.push_back(std::string(cells[0]).replace(digit, 1, std::to_string(i)));
  check_column(cells);

  // The same cells, given to a model that was fitted on the first few.
  TextTable first(Texts(cells.begin(), cells.begin() + (cells.size() > 1 ? 2 : 1))), all(cells);
  try {
    Schema::learn(first.table).bind(all.table);
  } catch (const InputError&) {
  }
  return 0;
}
