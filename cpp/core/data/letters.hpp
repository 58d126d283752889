// The characters of words. The rules are the core's own, so that no host's version of Unicode can
// change a model, and so that an export can follow them.
#pragma once

#include "../support/basics.hpp"

#include <string_view>

namespace vectorforge {

// `plain_letter` changes no character from this one on.
inline constexpr char32_t kEndOfChangedLetters = 0x10000;

// What a character counts as: a letter in lower case and without accents, a space if it parts
// words, or 0 if it is left out, as an apostrophe and a combining accent are.
char32_t plain_letter(char32_t character);

// Whether a character is of a script that puts no spaces between words, or is an emoji.
bool is_unspaced(char32_t character);

// Reads the UTF-8 character at `position`, and moves past it. A byte that begins none is a space.
char32_t next_character(std::string_view text, size_t& position);

void append_character(char32_t character, std::string& text);

}  // namespace vectorforge
