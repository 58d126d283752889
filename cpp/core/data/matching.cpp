#include "matching.hpp"

#include "../support/random.hpp"
#include "../support/text.hpp"
#include "cells.hpp"
#include "folding.hpp"
#include "spelling.hpp"

#include <unordered_map>
#include <unordered_set>

namespace vectorforge {

namespace {

// From here on, a double cannot tell neighbouring whole numbers apart.
constexpr double kInexactWholes = 0x1p53;

// A float32 fraction stands for the decimal that it prints as, such as 0.1.
double widened(float value) { return value == std::floor(value) ? value : decimal_of(value); }

std::string spell_value(const Column& column, double value) {
  if (is_temporal(column.kind)) return spell_time(value);
  if (column.kind == Kind::duration) {
    return (value < 0 ? "-PT" : "PT") + format_number(std::fabs(value)) + "S";
  }
  if (column.is_boolean) return spell_boolean(value != 0);
  const bool narrow = column.storage == Storage::float32;
  return spell_number(narrow ? widened(static_cast<float>(value)) : value);
}

// Turns a column of numbers, times or durations into one of codes and labels.
void spell_column(Column& column, size_t rows) {
  auto codes = std::make_shared<std::vector<i32>>(rows, -1);
  std::unordered_map<double, i32> code_of;
  for (size_t row = 0; row < rows; ++row) {
    const double value = column.at(row);
    if (std::isnan(value)) continue;
    const auto [entry, added] = code_of.try_emplace(value, static_cast<i32>(code_of.size()));
    if (added) column.levels.push_back(spell_value(column, value));
    (*codes)[row] = entry->second;
  }
  column.data = codes->data(), column.stride = sizeof(i32), column.storage = Storage::int32;
  column.owner = std::move(codes);
}

// Gives each unseen label the position of the known label with its key, if there is exactly one.
// `keys` has one for each of `unseen`. The labels that find a match are taken out of `unseen`.
void match_keys(Column& column, std::vector<size_t>& unseen, const Texts& keys,
                const Texts& known_keys) {
  struct Matches {
    size_t count = 0, position = 0;
  };
  std::unordered_map<std::string_view, Matches> matches;
  for (const std::string& key : keys) matches[key];
  for (size_t position = 0; position < known_keys.size(); ++position) {
    const auto found = matches.find(known_keys[position]);
    if (found != matches.end()) found->second = {found->second.count + 1, position};
  }
  size_t left = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    const Matches& found = matches[keys[i]];
    if (found.count == 1 && !keys[i].empty()) {
      column.recode[unseen[i]] = static_cast<double>(found.position);
    } else {
      unseen[left++] = unseen[i];
    }
  }
  unseen.resize(left);
}

template <class Key>
Texts keys_of(const Texts& labels, Key key) {
  Texts keys;
  for (const std::string& label : labels) keys.emplace_back(key(label));
  return keys;
}

// The date of a label that is a midnight on its own clock, or else the empty text.
std::string midnight_key(const std::string& label) {
  const std::string_view rest = std::string_view(label).substr(std::min<size_t>(10, label.size()));
  const bool is_midnight =
      rest.empty() || rest.substr(0, 10) == " 00:00:00+" || rest.substr(0, 10) == " 00:00:00-";
  return is_midnight && !std::isnan(parse_time(label)) ? label.substr(0, 10) : "";
}

// Every key that match_unseen compares text by.
Texts matching_keys(const Texts& labels, const Host& host) {
  Texts keys = folded(labels, host);
  for (const std::string& label : labels)
    keys.push_back(value_key(label, false)), keys.push_back(midnight_key(label));
  return keys;
}

void match_unseen(Column& column, const Texts& known, bool was_text) {
  std::vector<size_t> unseen;
  for (size_t code = 0; code < column.levels.size(); ++code) {
    if (column.recode[code] != kUnseenLevel) continue;
    if (trimmed(column.levels[code]).empty()) {
      column.recode[code] = kMissing;
    } else {
      unseen.push_back(code);
    }
  }
  const auto labels = [&] {
    Texts left;
    for (const size_t code : unseen) left.push_back(column.levels[code]);
    return left;
  };
  // Trimming comes first and alone, so that " a" finds "a" even where "A" is known too.
  if (const Texts keys = keys_of(labels(), trimmed); keys != labels()) {
    match_keys(column, unseen, keys, known);
  }
  if (unseen.empty()) return;
  match_keys(column, unseen, folded(labels(), *column.host), folded(known, *column.host));

  const auto key = [&](const std::string& label) { return value_key(label, column.is_boolean); };
  // Text such as "007", or a long id, is a code. It does not stand for a number.
  const Texts keys = keys_of(labels(), [&](const std::string& label) {
    const std::string_view text = trimmed(label);
    const bool is_code = has_leading_zero(text) || (is_whole_number(text) && text.size() > 15);
    return was_text && is_code ? "" : key(label);
  });
  if (std::any_of(keys.begin(), keys.end(), [](const auto& each) { return !each.empty(); })) {
    match_keys(column, unseen, keys, keys_of(known, key));
    match_midnights(column, known);
  }
}

// Throws if the column has a number that several known labels round to.
void refuse_rounded_ids(const Column& column, const Texts& known, const std::string& subject) {
  const auto is_inexact = [](const std::string& label) {
    return std::fabs(parse_plain_number(label)) >= kInexactWholes;
  };
  if (std::none_of(column.levels.begin(), column.levels.end(), is_inexact)) return;
  std::unordered_map<double, size_t> counts;
  for (const std::string& label : known) {
    if (is_inexact(label)) ++counts[parse_plain_number(label)];
  }
  for (const std::string& label : column.levels) {
    if (is_inexact(label) && counts[parse_plain_number(label)] > 1) {
      throw InputError(subject + " has the number " + label + ", which has too many digits to " +
                       "tell its category from others; give the column as text");
    }
  }
}

// Whether a label is written as R writes a number with an exponent, such as "-1.5e+10".
bool has_r_exponent(std::string_view label) {
  const size_t e = label.find('e');
  if (e == label.npos || label.size() < e + 4 || (label[e + 1] != '+' && label[e + 1] != '-')) {
    return false;
  }
  return std::isfinite(parse_plain_number(label));
}

}  // namespace

void match_categories(Column& column, size_t rows, const Texts& known, const std::string& subject) {
  const bool was_text = column.is_coded();
  if (!was_text) spell_column(column, rows), refuse_rounded_ids(column, known, subject);
  recode_to(column, known);
  match_unseen(column, known, was_text);
}

void match_midnights(Column& column, const Texts& known) {
  std::vector<size_t> unseen;
  Texts keys;
  for (size_t code = 0; code < column.levels.size(); ++code) {
    if (column.recode[code] != kUnseenLevel) continue;
    std::string key = midnight_key(column.levels[code]);
    if (!key.empty()) unseen.push_back(code), keys.push_back(std::move(key));
  }
  if (!unseen.empty()) match_keys(column, unseen, keys, keys_of(known, midnight_key));
}

std::string value_key(std::string_view label, bool initials_are_booleans) {
  const std::string_view text = trimmed(label);
  double value = parse_plain_number(text);
  if (std::isnan(value)) value = parse_boolean(text, initials_are_booleans);
  if (value == std::floor(value)) return spell_number(value);
  if (!std::isnan(value)) {
    const float narrow = static_cast<float>(value);  // A fraction is far within a float's range.
    return format_number(narrow == value ? widened(narrow) : value, 15);
  }
  if (value = parse_time(text); !std::isnan(value)) return spell_time(value);
  if (value = parse_duration(text); !std::isnan(value)) return "PT" + format_number(value);
  return "";
}

LabelKeys::LabelKeys(const Texts& known, const Host& host) {
  for (const std::string& key : matching_keys(known, host)) hashes_.push_back(hash_of_text(key));
  std::sort(hashes_.begin(), hashes_.end());
}

bool LabelKeys::lacks(const std::string& label, const Host& host) const {
  const Texts keys = matching_keys({label}, host);
  return !trimmed(label).empty() &&
         std::none_of(keys.begin(), keys.end(), [&](const std::string& key) {
           return !key.empty() &&
                  std::binary_search(hashes_.begin(), hashes_.end(), hash_of_text(key));
         });
}

Texts labels_to_keep(const Texts& known, const std::vector<u8>& is_needed, const Host& host) {
  std::vector<u8> is_kept = is_needed;
  const auto keep_twins = [&](const Texts& keys) {
    std::unordered_set<std::string_view> needed;
    for (size_t k = 0; k < keys.size(); ++k) {
      if (is_needed[k] && !keys[k].empty()) needed.insert(keys[k]);
    }
    for (size_t k = 0; k < keys.size(); ++k) is_kept[k] |= needed.count(keys[k]) > 0;
  };
  if (std::count(is_needed.begin(), is_needed.end(), 1) > 0) {
    keep_twins(folded(known, host)), keep_twins(keys_of(known, midnight_key));
    keep_twins(keys_of(known, [](const std::string& label) { return value_key(label, true); }));
  }
  Texts kept;
  for (size_t k = 0; k < known.size(); ++k) {
    if (is_kept[k] || trimmed(known[k]).empty()) kept.push_back(known[k]);
  }
  return kept;
}

size_t count_if_all_unseen(const Column& column, size_t rows) {
  const Numbers& positions = column.recode;
  if (std::find(positions.begin(), positions.end(), kUnseenLevel) == positions.end()) return 0;
  std::vector<u8> occurs(positions.size());
  for (size_t row = 0; row < rows; ++row) {
    const double position = column.at(row);
    if (position >= 0) return 0;
    if (position == kUnseenLevel) occurs[column.stored<u32>(row)] = 1;
  }
  std::unordered_set<std::string_view> labels;
  for (size_t code = 0; code < occurs.size(); ++code) {
    if (occurs[code]) labels.insert(trimmed(column.levels[code]));
  }
  return labels.size();
}

void respell_exponents(Texts& levels) {
  for (std::string& level : levels) {
    if (has_r_exponent(level)) level = spell_number(parse_plain_number(level));
  }
}

}  // namespace vectorforge
