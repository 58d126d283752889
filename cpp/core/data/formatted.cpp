#include "formatted.hpp"

#include "cells.hpp"

#include <map>
#include <optional>

namespace vectorforge {

namespace {

using View = std::string_view;

constexpr size_t kLongestValue = 64, kLongestUnit = 12, kMostUnits = 3;

constexpr View kSigns[] = {"-", "+", "\u2212", "\u2013", "(", "<",
                           ">", "=", "~",      "'",      " ", "\u00a0"};
constexpr View kCurrencies[] = {"$",   "\u20ac", "\u00a3", "\u00a5", "\u20b9", "\u20a9", "\u20bd",
                                "R$",  "US$",    "A$",     "C$",     "USD",    "EUR",    "GBP",
                                "CHF", "JPY",    "CNY",    "INR",    "CAD",    "AUD",    "Rs"};
constexpr View kGroupSeparators[] = {",", ".", "'", " ", "\u00a0", "\u202f", "\u2009", "\u2019"};
constexpr View kMonths[] = {"january", "february", "march",     "april",   "may",      "june",
                            "july",    "august",   "september", "october", "november", "december"};

template <size_t N>
bool is_one_of(View text, const View (&choices)[N]) {
  return std::find(choices, choices + N, text) != choices + N;
}

template <size_t N>
View without_leading(View text, const View (&choices)[N]) {
  for (size_t i = 0; i < N;) {
    const bool found = text.substr(0, choices[i].size()) == choices[i];
    if (found) text.remove_prefix(choices[i].size());
    i = found ? 0 : i + 1;
  }
  return text;
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// A label cut into its runs of digits, and the text before, between and after them.
struct Pieces {
  explicit Pieces(View label) {
    for (size_t start = 0; digits.size() == gaps.size();) {
      size_t end = start;
      while (end < label.size() && !is_digit(label[end])) ++end;
      gaps.push_back(label.substr(start, end - start));
      for (start = end; end < label.size() && is_digit(label[end]);) ++end;
      if (end > start) digits.push_back(label.substr(start, end - start));
      start = end;
    }
  }

  std::vector<View> digits, gaps;  // gaps[i] comes before digits[i], and there is one more gap
};

// Whether the runs of digits are the groups and decimals of one number, in any country's style.
bool is_one_number(const Pieces& pieces) {
  size_t runs = pieces.digits.size();
  const View before_last = pieces.gaps[runs - 1];
  if (runs > 1 && is_one_of(ascii_lower(before_last), {"e", "e+", "e-"})) --runs;
  const View last = pieces.gaps[runs - 1];
  const bool has_decimals =
      runs > 1 && (last == "," || last == ".") && (runs == 2 || last != pieces.gaps[runs - 2]);
  runs -= has_decimals;
  for (size_t i = 1; i < runs; ++i) {
    // India writes 12,34,567.
    const size_t length = pieces.digits[i].size();
    const bool is_group = length == 3 || (length == 2 && pieces.gaps[i] == "," && i + 1 < runs);
    if (!is_group || pieces.gaps[i] != pieces.gaps[1]) return false;
  }
  return runs == 1 || (pieces.digits[0].size() <= 3 && is_one_of(pieces.gaps[1], kGroupSeparators));
}

// The letters that follow a formatted number, which may be none. Nothing if it is no number.
std::optional<View> unit_of_number(const Pieces& pieces) {
  const View prefix = without_leading(
      without_leading(without_leading(pieces.gaps[0], kSigns), kCurrencies), kSigns);
  const View suffix = pieces.gaps.back();
  if (!is_one_of(prefix, {"", ".", ","}) || suffix.size() > kLongestUnit ||
      !is_one_number(pieces)) {
    return std::nullopt;
  }
  if (is_one_of(suffix, {"st", "nd", "rd", "th"})) return std::nullopt;
  const bool has_letters = std::any_of(suffix.begin(), suffix.end(), is_letter);
  return has_letters ? trimmed(suffix) : View{};
}

bool names_a_month(View gap) {
  const std::string lower = ascii_lower(gap);
  for (size_t start = 0, end = 0; start < lower.size(); start = ++end) {
    while (end < lower.size() && is_letter(lower[end])) ++end;
    const View word = View(lower).substr(start, end - start);
    const auto starts_with_word = [&](View month) { return month.substr(0, word.size()) == word; };
    if (word.size() >= 3 && std::any_of(std::begin(kMonths), std::end(kMonths), starts_with_word)) {
      return true;
    }
  }
  return false;
}

bool is_date(const Pieces& pieces) {
  const std::vector<View>&digits = pieces.digits, &gaps = pieces.gaps;
  const auto is_short = [&](size_t i) { return digits[i].size() <= 2; };
  const auto is_year = [&](size_t i) {
    return digits[i].size() == 4 && digits[i] >= "1000" && digits[i] < "2200";
  };
  if (std::any_of(gaps.begin(), gaps.end(), names_a_month)) return is_short(0) || is_year(0);
  if (!gaps[0].empty() || digits.size() < 2) return false;
  if (digits.size() == 2) {
    // "12/2024", "2024/12", and "5. Mai 2024" with the month in any language.
    const bool has_word = gaps[1].size() >= 5;
    return gaps[2].empty() && ((is_short(0) && is_year(1) && (gaps[1] == "/" || has_word)) ||
                               (is_year(0) && is_short(1) && gaps[1] == "/"));
  }
  if (is_year(0)) return is_short(1) && is_short(2);
  return is_short(0) && is_short(1) && (digits[2].size() == 2 || is_year(2)) &&
         gaps[1] == gaps[2] && is_one_of(trimmed(gaps[1]), {"/", ".", "-"});
}

}  // namespace

std::vector<bool> find_formatted_values(const Texts& labels) {
  std::vector<bool> found(labels.size());
  std::map<View, std::vector<size_t>> labels_by_unit;
  for (size_t i = 0; i < labels.size(); ++i) {
    const std::string& label = labels[i];
    if (label.size() > kLongestValue || std::none_of(label.begin(), label.end(), is_digit))
      continue;
    const Pieces pieces(label);
    const std::optional<View> unit = unit_of_number(pieces);
    found[i] = (unit && unit->empty()) || is_date(pieces);
    if (!found[i] && unit && labels_by_unit.size() <= kMostUnits)
      labels_by_unit[*unit].push_back(i);
  }
  if (labels_by_unit.size() > kMostUnits) return found;
  for (const auto& [unit, positions] : labels_by_unit) {
    for (const size_t i : positions) found[i] = true;
  }
  return found;
}

}  // namespace vectorforge
