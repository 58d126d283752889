#include "phrases.hpp"

#include "../data/letters.hpp"
#include "../data/words.hpp"

#include <unordered_set>

namespace vectorforge {

bool is_phrase(const std::string& phrase) {
  bool is_found = false;
  for_each_phrase(plain_text(phrase), /*with_pieces=*/true,
                  [&](std::string_view own) { is_found = is_found || own == phrase; });
  return is_found;
}

std::vector<LetterChange> letter_changes(const Texts& phrases) {
  std::unordered_set<char32_t> matter{0, ' '};
  for (const std::string& phrase : phrases) {
    for (size_t i = 0; i < phrase.size();) matter.insert(next_character(phrase, i));
  }
  std::vector<LetterChange> changes;
  for (char32_t from = 0; from < kEndOfChangedLetters; ++from) {
    const char32_t to = plain_letter(from);
    if (to != from && (matter.count(to) || matter.count(from))) changes.push_back({from, to});
  }
  return changes;
}

}  // namespace vectorforge
