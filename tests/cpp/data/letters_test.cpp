#include "core/data/letters.hpp"

#include <doctest/doctest.h>

using namespace vectorforge;

TEST_CASE("a plain letter stays as it is") {
  size_t changed = 0;
  for (char32_t character = 1; character < kEndOfChangedLetters; ++character) {
    const char32_t plain = plain_letter(character);
    changed += plain != 0 && plain_letter(plain) != plain;
  }
  CHECK(changed == 0);
}
