#include "words.hpp"

#include "../support/random.hpp"
#include "cells.hpp"
#include "letters.hpp"
#include "matching.hpp"
#include "text_rules.hpp"

namespace vectorforge {

namespace {

constexpr size_t kPieceLength = 4;  // in characters, the spaces around the word included
constexpr double kLeastMeanWords = 2.5, kLeastSingleShare = 0.75;

bool has_unspaced(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    if (is_unspaced(next_character(text, i))) return true;
  }
  return false;
}

void visit_pieces(std::string_view word, const std::function<void(std::string_view)>& visit) {
  size_t begin = 0, end = 0;
  for (size_t length = 1; end < word.size(); ++length) {
    next_character(word, end);
    if (length > kPieceLength) next_character(word, begin);
    const std::string_view piece = word.substr(begin, end - begin);
    // The digits of a serial number would give away the order of the rows.
    if (length >= kPieceLength && piece.size() < word.size() && !has_unspaced(piece) &&
        std::none_of(piece.begin(), piece.end(), is_digit))
      visit(piece);
  }
}

void visit_unspaced(std::string_view run, const std::function<void(std::string_view)>& visit) {
  size_t previous = run.npos;
  for (size_t end = 0; end < run.size();) {
    const size_t begin = end;
    const bool counts = is_unspaced(next_character(run, end));
    if (counts) visit(run.substr(begin, end - begin));
    if (counts && previous != run.npos) visit(run.substr(previous, end - previous));
    previous = counts ? begin : run.npos;
  }
}

}  // namespace

std::string plain_text(std::string_view cell) {
  std::string plain(1, ' ');
  plain.reserve(cell.size() + 2);
  for (size_t i = 0; i < cell.size();) {
    const char32_t letter = plain_letter(next_character(cell, i));
    if (letter != 0 && (letter != ' ' || plain.back() != ' ')) append_character(letter, plain);
  }
  if (plain.back() != ' ') plain.push_back(' ');
  return plain;
}

void for_each_phrase(std::string_view plain, bool with_pieces,
                     const std::function<void(std::string_view)>& visit) {
  size_t previous = plain.npos;  // the space before the last word
  for (size_t begin = 0, end; (end = plain.find(' ', begin + 1)) != plain.npos; begin = end) {
    const std::string_view word = plain.substr(begin, end + 1 - begin);
    if (with_pieces) visit_pieces(word, visit);
    if (has_unspaced(word)) {
      visit_unspaced(word, visit), previous = plain.npos;
      continue;
    }
    visit(word);
    if (previous != plain.npos) visit(plain.substr(previous, end + 1 - previous));
    previous = begin;
  }
}

bool is_piece(std::string_view phrase) {
  return (phrase.front() != ' ' || phrase.back() != ' ') && !has_unspaced(phrase);
}

std::string phrase_name(std::string_view phrase) {
  const auto mark = [&](char edge) { return edge != ' ' && is_piece(phrase) ? "*" : ""; };
  return mark(phrase.front()) + std::string(trimmed(phrase)) + mark(phrase.back());
}

double count_words(std::string_view cell) {
  double words = 0;
  bool is_between = true;
  for (size_t i = 0; i < cell.size();) {
    const char32_t character = next_character(cell, i);
    words += is_unspaced(character) ? 0.5 : is_between && character > ' ';
    is_between = character <= ' ';
  }
  return words;
}

std::vector<CellDigest> digest_cells(const Column& column, size_t rows) {
  Numbers counts(column.levels.size() + 1);
  for (size_t row = 0; row < rows; ++row)
    ++counts[std::min<size_t>(column.stored<u32>(row), counts.size() - 1)];
  std::vector<CellDigest> cells;
  for (size_t code = 0; code < column.levels.size(); ++code) {
    const std::string_view text = trimmed(column.levels[code]);
    if (counts[code] > 0 && !text.empty())
      cells.push_back({hash_of_text(text), count_words(text), counts[code]});
  }
  join_digests(cells);
  return cells;
}

void join_digests(std::vector<CellDigest>& cells) {
  std::sort(cells.begin(), cells.end());
  size_t kept = 0;
  for (const CellDigest& cell : cells) {
    if (kept > 0 && cells[kept - 1].hash == cell.hash) {
      cells[kept - 1].rows += cell.rows;
    } else {
      cells[kept++] = cell;
    }
  }
  cells.resize(kept);
}

bool are_free_text(const std::vector<CellDigest>& cells) {
  double words = 0, single = 0;
  for (const CellDigest& cell : cells) words += cell.words, single += cell.rows == 1;
  const double count = static_cast<double>(cells.size());
  return cells.size() > kFewLabels && words >= kLeastMeanWords * count &&
         single >= kLeastSingleShare * count;
}

void read_as_text(Column& column, size_t rows) {
  if (!column.is_coded()) match_categories(column, rows, {}, "");
  column.kind = Kind::text, column.recode.clear();
  for (const std::string& cell : column.levels) {
    const std::string_view text = trimmed(cell);
    column.recode.push_back(text.empty() ? kMissing : hash_of_text(text));
  }
}

}  // namespace vectorforge
