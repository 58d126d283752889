// The words of a cell of text.
//
// A *phrase* is what a model looks for: a word " refund ", two words " not good ", a piece of a
// word "poli", or one or two characters of a script without spaces. A cell has a phrase exactly if
// that is a substring of its plain text, which is all that an export needs to test.
#pragma once

#include "table.hpp"

#include <functional>
#include <string_view>

namespace vectorforge {

// The text in plain letters, with one space before, between and after its words.
std::string plain_text(std::string_view cell);

// Calls visit(phrase) for each phrase of a plain text, as often as it occurs.
void for_each_phrase(std::string_view plain, bool with_pieces,
                     const std::function<void(std::string_view)>& visit);

// Whether it is a piece of a word, which for_each_phrase gives only `with_pieces`.
bool is_piece(std::string_view phrase);

// A phrase for people to read: "refund", or "poli*" for a piece that begins a word.
std::string phrase_name(std::string_view phrase);

// The words between spaces. In a script without spaces, two characters count as one.
double count_words(std::string_view cell);

// One of the different cells of a column.
struct CellDigest {
  double hash, words, rows;

  bool operator<(const CellDigest& other) const { return hash < other.hash; }
};

// Those of a column of text, ascending. Cells are trimmed, and an empty one is left out.
std::vector<CellDigest> digest_cells(const Column& column, size_t rows);
// Sorts digests, and joins those of one cell.
void join_digests(std::vector<CellDigest>& cells);

// Whether the cells have several words and seldom repeat. A placeholder in many rows is one cell.
bool are_free_text(const std::vector<CellDigest>& cells);

// Makes a column read as a hash of each cell's trimmed text, which tells its rows apart.
void read_as_text(Column& column, size_t rows);

}  // namespace vectorforge
