#include "foreign_splits.hpp"

#include "../data/training_set.hpp"
#include "../support/text.hpp"

namespace vectorforge {

void refuse_import(const std::string& reason) {
  throw InputError("this model cannot be imported exactly: " + reason);
}

[[noreturn]] static void refuse_arrays() { refuse_import("the parts of its trees do not agree"); }

double ForeignArray::operator[](size_t i) const {
  if (i >= size()) refuse_arrays();
  return values_[i];
}

u32 ForeignArray::index(size_t i, size_t bound) const {
  const double value = (*this)[i];
  if (!(value >= 0 && value < static_cast<double>(bound))) refuse_arrays();
  return static_cast<u32>(value);
}

ForeignColumns::ForeignColumns(const Record& arrays) {
  const Texts &kinds = arrays.texts_in("columns.kind"), &labels = arrays.texts_in("levels.label");
  const Texts& names = arrays.texts_in("columns.name");
  if (!names.empty() && names.size() != kinds.size()) refuse_arrays();
  schema = Schema::outline({1, std::vector<Column>(kinds.size()), names});
  schema.has_underscores = schema.named && arrays.numbers_in("underscores") == Numbers{1};
  schema.has_exact_labels = true;
  const ForeignArray counts(arrays, "columns.levels");
  for (size_t j = 0, first = 0; j < kinds.size(); ++j) {
    Feature& feature = schema.features[j];
    const size_t count = counts.index(j, labels.size() - first + 1);
    const Texts own(labels.data() + first, labels.data() + first + count);
    first += count;
    feature.kind = kind_named(kinds[j]), feature.levels = own;
    feature.levels.erase(std::remove(feature.levels.begin(), feature.levels.end(), ""),
                         feature.levels.end());
    Texts sorted = distinct_labels(own);
    if (sorted.size() < feature.levels.size())
      refuse_import("column " + quoted(feature.name) + " has two labels that are spelled alike");
    if (feature.kind == Kind::category) feature.levels = std::move(sorted);
    if (has_levels(feature.kind) && feature.levels.empty()) feature.kind = Kind::empty;
    std::vector<u32>& found = positions.emplace_back();
    for (u32 code = 0, rank = 0; code < count; ++code) {
      found.push_back(own[code].empty()               ? kBlank
                      : feature.kind == Kind::ordered ? rank++
                                                      : static_cast<u32>(*feature.find(own[code])));
    }
    // Listing thousands of labels on the other side of each split would make the model enormous.
    if (has_many_levels(feature) && arrays.numbers_in("lists_one_side") == Numbers{1})
      schema.omitted_labels[j] = 0;
  }
}

ForeignSplits::ForeignSplits(const Record& arrays, const std::string& section,
                             const ForeignColumns& columns)
    : columns_(columns),
      comparison_(arrays),
      column_(arrays, section + "column"),
      threshold_(arrays, section + "threshold"),
      missing_left_(arrays, section + "missing_left"),
      lefts_(arrays, section + "lefts"),
      rights_(arrays, section + "rights"),
      others_left_(arrays, section + "others_left"),
      unseen_left_(arrays, section + "unseen_left"),
      levels_(arrays, section + "level") {
  const size_t most = levels_.size() + 1;
  for (size_t i = 0; i < lefts_.size(); ++i)
    starts_.push_back(starts_.back() + lefts_.index(i, most) + rights_.index(i, most));
}

void ForeignSplits::check_blank(u32 column, bool agrees) const {
  if (agrees) return;
  refuse_import("it tells the empty label of column " +
                quoted(columns_.schema.features[column].name) +
                " from a missing value, which vectorforge reads alike; give that label a name, and "
                "fit again");
}

double ForeignSplits::threshold(size_t i, u32 column) const {
  const double limit = comparison_.last_on_the_left(threshold_[i]);
  if (std::isnan(limit)) refuse_arrays();
  if (columns_.schema.features[column].kind != Kind::ordered) return limit;
  const std::vector<u32>& positions = columns_.positions[column];
  double on_the_left = 0;
  for (u32 code = 0; code < positions.size(); ++code) {
    if (positions[code] != ForeignColumns::kBlank) {
      on_the_left += code <= limit;
    } else {
      check_blank(column, (code <= limit) == (missing_left_[i] == 1));
    }
  }
  return on_the_left - 0.5;
}

std::optional<bool> ForeignSplits::read_sides(size_t i, u32 column) {
  const std::vector<u32>& positions = columns_.positions[column];
  const size_t lefts = lefts_.index(i, levels_.size() + 1);
  std::optional<bool> blank_goes_left;
  sides_[0].clear(), sides_[1].clear();
  for (size_t k = 0; k < starts_[i + 1] - starts_[i]; ++k) {
    const u32 position = positions[levels_.index(starts_[i] + k, positions.size())];
    if (position == ForeignColumns::kBlank) {
      blank_goes_left = k < lefts;
    } else {
      sides_[k >= lefts].push_back(position);
    }
  }
  for (std::vector<u32>& side : sides_) std::sort(side.begin(), side.end());
  return blank_goes_left;
}

Rule ForeignSplits::rule(size_t i, bool has_surrogates) {
  Rule rule;
  const u32 column = rule.feature = column_.index(i, columns_.positions.size());
  const Feature& feature = columns_.schema.features[column];
  rule.missing_left = missing_left_[i] == 1;
  // A label that a split does not list follows this flag, whichever side has more rows.
  rule.left_is_heavier = unseen_left_[i] == 1;
  if (feature.kind != Kind::category) return rule.threshold = threshold(i, column), rule;

  const std::optional<bool> blank_goes_left = read_sides(i, column);
  const bool others_go_left = others_left_[i] == 1;
  if (feature.levels.size() < columns_.positions[column].size())
    check_blank(column, !(has_surrogates && blank_goes_left) &&
                            blank_goes_left.value_or(others_go_left) == rule.missing_left);
  // Surrogates decide for the labels that a split leaves out, so those must stay unlisted.
  if (!has_surrogates && !columns_.schema.omitted_labels.count(column)) {
    const std::vector<u32>& opposite = sides_[others_go_left];
    std::vector<u32>& own = sides_[!others_go_left] = {};
    for (u32 level = 0; level < feature.levels.size(); ++level) {
      if (!std::binary_search(opposite.begin(), opposite.end(), level)) own.push_back(level);
    }
  }
  subset_ = {{sides_[0].data(), sides_[0].size()}, {sides_[1].data(), sides_[1].size()}};
  return rule.subset = &subset_, rule;
}

Surrogate ForeignSplits::surrogate(size_t i) {
  Surrogate test;
  test.feature = column_.index(i, columns_.positions.size());
  test.is_by_level = has_levels(columns_.schema.features[test.feature].kind);
  if (!test.is_by_level) return test.threshold = threshold(i, test.feature), test;
  check_blank(test.feature, !read_sides(i, test.feature));
  test.left = sides_[0], test.right = sides_[1];
  return test;
}

}  // namespace vectorforge
