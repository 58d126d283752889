// A feature that is computed from a table's columns.
#pragma once

#include "../data/calendar.hpp"
#include "../data/schema.hpp"

namespace vectorforge {

// What each kind computes from its source columns a, b, ... and its `numbers`. A missing source
// gives a missing value, except in `direction` and as a label. So does a result that is not finite.
enum class FeatureKind {
  column,  // a column as it is
  // The calendar parts of a plus any number of seconds, in the order of CalendarPart.
  hour,
  weekday,
  day,
  month,
  day_of_year,
  // The sum of the numbers of the `phrases` that a has. Any order of adding them is exact.
  word,  // of one phrase, whose number is 1
  word_score,
  // The kinds from here on are searched for by automatic boosting.
  sum,      // from the left, of each source times its number, which is 1 or -1
  product,  // from the left, multiplying by each source whose number is 1, and dividing by the rest
  // From the left, the sum of (x - centre) * slope, with x kept from low to high. A missing x adds
  // nothing. `numbers` has the low, high, centre and slope of each source in turn.
  direction,
  // These three look up labels among `keys`. The last of the numbers is for any other key.
  count,      // the share of the rows that have a's label
  effect,     // how y leans in the rows with the label of a, or with those of a and b
  centred,    // b, less its mean in the rows with a's label
  prediction  // what another model predicts for the row
};

const Texts& feature_kind_names();

inline bool is_calendar(FeatureKind kind) {
  return kind >= FeatureKind::hour && kind <= FeatureKind::day_of_year;
}
inline bool reads_words(FeatureKind kind) {
  return kind == FeatureKind::word || kind == FeatureKind::word_score;
}
inline bool is_searched(FeatureKind kind) { return kind >= FeatureKind::sum; }
inline bool is_lookup(FeatureKind kind) {
  return kind >= FeatureKind::count && kind <= FeatureKind::centred;
}

// A phrase's number is a small multiple of this, so that no sum of them is rounded.
inline constexpr double kPhraseUnit = 0x1p-8, kLargestPhraseNumber = 1024;
inline bool is_exact_phrase_number(double number) {
  return std::fabs(number) <= kLargestPhraseNumber && std::fmod(number, kPhraseUnit) == 0;
}

// A label's part of a key: 0 if it is missing, and else its position among the levels plus 1.
inline u32 key_part(double level) {
  return std::isnan(level) ? 0 : level == kUnseenLevel ? ~u32{0} : static_cast<u32>(level) + 1;
}

struct DerivedFeature {
  using Key = std::pair<u32, u32>;  // the parts of a and of b, or 0 if b is no label

  FeatureKind kind;
  std::vector<u32> sources;
  Numbers numbers{};
  Texts phrases{};
  std::vector<Key> keys{};  // ascending
  std::string name{};

  CalendarPart part() const {
    return static_cast<CalendarPart>(static_cast<int>(kind) - static_cast<int>(FeatureKind::hour));
  }
  // How many of the sources, from the first, make a key.
  size_t labels() const {
    return kind == FeatureKind::effect ? sources.size() : is_lookup(kind) ? 1 : 0;
  }
  // Each row's key, in a bound table.
  std::vector<Key> keys_of(const Table& table) const;
  // Each row's value. Features that read words are computed together, by a PhraseIndex.
  Numbers compute(const Table& table) const;
  // A name such as "debt / income". `output` is the class or quantile that it is for, if any.
  void take_name(const Schema& columns, const std::string& output = "");
};

}  // namespace vectorforge
