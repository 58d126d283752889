// Matching the values of a new column to the categories that a model was fitted on.
#pragma once

#include "table.hpp"

namespace vectorforge {

// Makes a column of any kind read as positions in `known`, or as kUnseenLevel.
//
// A label with no exact match is the one known label that it equals after folding (folding.hpp).
// Failing that, it is the one that stands for the same number, boolean or time, so 2134 finds
// "02134". `subject` is the column's name in messages.
void match_categories(Column& column, size_t rows, const Texts& known, const std::string& subject);

// The last of those steps: a midnight with a zone finds the label that is its date, and the
// reverse. R's factor() leaves the zone out, and so do the models of 0.1.0 and 0.2.0.
void match_midnights(Column& column, const Texts& known);

// A key that is equal for labels that stand for the same value, or empty for any other label.
// Fractions are compared to 15 digits, which is what R and spreadsheets write.
std::string value_key(std::string_view label, bool initials_are_booleans);

// Hashes of all that the known labels are matched by. They show that one label is unseen, without a
// pass over thousands of known ones.
class LabelKeys {
 public:
  LabelKeys(const Texts& known, const Host& host);
  // True only if match_categories would find the label unseen. False leaves that open.
  bool lacks(const std::string& label, const Host& host) const;

 private:
  Numbers hashes_;  // ascending
};

// The `known` labels that are needed, and those that would match a needed one, or read as missing,
// if they were no longer known.
Texts labels_to_keep(const Texts& known, const std::vector<u8>& is_needed, const Host& host);

// How many distinct labels a matched column has if none of them is known, and otherwise 0.
size_t count_if_all_unseen(const Column& column, size_t rows);

// R spells the levels of factor(1e5) and factor(1e-4) with an exponent, where Python's categories
// have none. This gives such levels the spelling of spelling.hpp, so that both fit one model.
void respell_exponents(Texts& levels);

}  // namespace vectorforge
