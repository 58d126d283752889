// Deciding which columns of a partitioned table are free text, without collecting that text.
//
// The rule in data/words.hpp needs only a digest of each distinct cell. So a partition whose own
// cells are free text *withholds* them. If the whole column then proves to be categories, the host
// surveys the table again for their labels.
#pragma once

#include "../data/schema.hpp"
#include "../data/words.hpp"

namespace vectorforge {

// What some partitions hold in one column of plain text.
struct TextTally {
  size_t withheld = 0;  // the cells that their schema does not list, counted in each partition
  std::vector<CellDigest> cells{};
};

using TextTallies = std::vector<TextTally>;  // by column

// Takes a partition and what survey_schema gave for it, and removes the withheld cells from that
// schema. The columns in `spelled_out` withhold none.
TextTallies tally_text(const Table& partition, const std::vector<u32>& spelled_out, Schema& schema);

void merge_tallies(TextTallies& tallies, const TextTallies& others);

// Once all partitions are merged, decides the columns that have withheld cells, and forgets the
// digests of all but free text that is listed.
// Free text is left as Kind::text without levels. It returns the other columns, which must be
// spelled out.
std::vector<u32> settle_withheld(Schema& merged, TextTallies& tallies);

// As resolve_schema, for a schema that has been settled.
Schema resolve_with_tallies(const Schema& settled, const TextTallies& tallies, const Host& host);

}  // namespace vectorforge
