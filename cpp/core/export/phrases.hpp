// What every target needs for a `phrases` step. data/words.hpp defines plain text and phrases.
#pragma once

#include "../data/schema.hpp"

namespace vectorforge {

// Whether a cell could have it. Such a phrase has no quote, backslash or control character.
bool is_phrase(const std::string& phrase);

// A character, and its plain_letter.
struct LetterChange {
  char32_t from, to;
};

// The characters that plain text does not keep as they are, ascending. Changes between letters
// that none of the phrases has make no difference, and are left out.
std::vector<LetterChange> letter_changes(const Texts& phrases);

}  // namespace vectorforge
