#include "formatted.hpp"

#include "date_format.hpp"
#include "number_format.hpp"
#include "scanner.hpp"

#include <map>
#include <optional>

namespace vectorforge {

namespace {

using View = std::string_view;

constexpr size_t kLongestValue = 64;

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

// The unit of a number that may be a bound or an estimate, such as "<5", "~12 kg" or "10+".
std::optional<View> unit_of_rough_number(View label) {
  const size_t start = std::min(label.find_first_not_of("<>=~' "), label.size());
  label.remove_prefix(start);
  return unit_of_number(label.substr(0, label.find_last_not_of("+*. ") + 1));
}

bool names_a_month(View gap) {
  for (Scanner scanner(gap); !scanner.at_end(); scanner.take(1)) {
    if (month_named(scanner.take_while(is_letter))) return true;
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
    const std::optional<View> unit = unit_of_rough_number(label);
    found[i] = (unit && unit->empty()) || is_date(Pieces(label));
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
