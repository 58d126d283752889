#include "text_tally.hpp"

#include "survey.hpp"

#include <utility>

namespace vectorforge {

namespace {

// Dates can have several words too, so this asks all of the rules for text. Only the whole column
// may be warned of or refused.
bool is_read_as_free_text(Column column, size_t rows) {
  column.host = &kNoHost;
  try {
    return learn_feature("", column, rows).kind == Kind::text;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

TextTallies tally_text(const Table& partition, const std::vector<u32>& spelled_out,
                       Schema& schema) {
  TextTallies tallies(schema.features.size());
  for (size_t j = 0; j < tallies.size(); ++j) {
    Feature& feature = schema.features[j];
    // A column that omits labels is a sample of numbers or dates.
    if (feature.kind != Kind::text || schema.omitted_labels.count(j)) continue;
    const Column& column = partition.columns[j];
    TextTally& tally = tallies[j];
    tally.cells = digest_cells(column, partition.rows);
    if (std::count(spelled_out.begin(), spelled_out.end(), j)) continue;
    if (are_free_text(tally.cells) && is_read_as_free_text(column, partition.rows))
      tally.withheld = tally.cells.size(), feature.levels = {};
  }
  return tallies;
}

void merge_tallies(TextTallies& tallies, const TextTallies& others) {
  for (size_t j = 0; j < tallies.size(); ++j) {
    std::vector<CellDigest>& cells = tallies[j].cells;
    tallies[j].withheld += others.at(j).withheld;
    cells.insert(cells.end(), others[j].cells.begin(), others[j].cells.end());
    join_digests(cells);
  }
}

std::vector<u32> settle_withheld(Schema& merged, TextTallies& tallies) {
  std::vector<u32> undecided;
  for (u32 j = 0; j < tallies.size(); ++j) {
    const auto [withheld, cells] = std::exchange(tallies[j], {});
    const bool is_free = are_free_text(cells);
    if (withheld == 0) {
      if (is_free) tallies[j].cells = cells;
      continue;
    }
    Feature& feature = merged.features.at(j);
    const size_t listed = std::exchange(feature.levels, {}).size();
    // If most cells are of another sort, such as dates, the other rules must see them all.
    if (feature.kind != Kind::text || listed > withheld || !is_free) undecided.push_back(j);
  }
  return undecided;
}

Schema resolve_with_tallies(const Schema& settled, const TextTallies& tallies, const Host& host) {
  Schema schema = resolve_schema(settled, host);
  for (size_t j = 0; j < schema.features.size(); ++j) {
    const Feature& cells = settled.features[j];
    Feature& feature = schema.features[j];
    if (cells.kind == Kind::text && cells.levels.empty()) {
      feature = cells;
    } else if (feature.kind == Kind::text && tallies.at(j).cells.empty()) {
      // resolve_schema sees each cell once, but cells that repeat may be categories.
      feature = learn_cells(cells.name, cells.levels, host, /*repeats=*/2);
    }
  }
  return schema;
}

}  // namespace vectorforge
