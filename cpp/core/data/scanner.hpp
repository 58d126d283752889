// What the parsers of a cell's text have in common.
#pragma once

#include "cells.hpp"

namespace vectorforge {

inline constexpr std::string_view kOrdinalEndings[] = {"st", "nd", "rd", "th"};

inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

template <size_t N>
bool is_one_of(std::string_view text, const std::string_view (&choices)[N]) {
  return std::find(choices, choices + N, text) != choices + N;
}

// Reads a text from left to right. A number that cannot be read is NaN, and so is every result
// that is computed from it.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }
  bool at_digit() const { return !at_end() && is_digit(rest_[0]); }

  // Moves past `word` if it comes next.
  bool skip(std::string_view word) {
    const bool found = rest_.substr(0, word.size()) == word;
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_while(bool (*belongs)(char)) {
    const auto end = std::find_if_not(rest_.begin(), rest_.end(), belongs);
    return take(static_cast<size_t>(end - rest_.begin()));
  }

  // Moves past the first of the words that comes next, and returns it. It is empty if none does.
  template <size_t N>
  std::string_view take_one_of(const std::string_view (&words)[N]) {
    for (const std::string_view word : words) {
      if (skip(word)) return word;
    }
    return {};
  }

  // A whole number of `fewest` to `most` digits that is at most `highest`.
  double whole(size_t fewest, size_t most, double highest = kInfinity) {
    double value = 0;
    size_t count = 0;
    for (; count < most && at_digit(); ++count) value = value * 10 + next_digit();
    return count >= fewest && value <= highest ? value : kMissing;
  }

  // The fraction of a second, to the nanosecond, or 0 if none comes next.
  double fraction() {
    if (!skip(".") && !skip(",")) return 0;
    if (!at_digit()) return kMissing;
    double nanoseconds = 0;
    for (int place = 0; place < 9; ++place) {
      nanoseconds = nanoseconds * 10 + (at_digit() ? next_digit() : 0);
    }
    while (at_digit()) next_digit();
    return nanoseconds / 1e9;
  }

  // The seconds by which a zone such as "Z", " UTC", "+01:00" or "-0530" is ahead of UTC.
  double zone() {
    skip(" ");
    if (at_end() || skip("Z") || skip("UTC") || skip("GMT")) return 0;
    const double sign = skip("+") ? 1 : skip("-") ? -1 : kMissing;
    double seconds = whole(2, 2, 23) * 3600;
    if (skip(":") || at_digit()) seconds += whole(2, 2, 59) * 60;
    if (skip(":")) seconds += whole(2, 2, 59);
    return sign * seconds;
  }

 private:
  int next_digit() {
    const int digit = rest_[0] - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
};

}  // namespace vectorforge
