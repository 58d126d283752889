#include "class_order.hpp"

#include "../support/text.hpp"

#include <numeric>
#include <unordered_set>

namespace vectorforge {

namespace {

// Leaves out the levels that cannot be classes, and any repeat of a level.
Texts usable_levels(const Texts& levels) {
  Texts usable;
  std::unordered_set<std::string> seen{""};
  for (const std::string& level : levels) {
    if (is_valid_text(level) && seen.insert(level).second) usable.push_back(level);
  }
  return usable;
}

bool are_sorted(const Texts& levels, LabelKind kind) {
  // The two booleans sort as their spellings do.
  if (kind != LabelKind::number) return std::is_sorted(levels.begin(), levels.end());
  return std::is_sorted(levels.begin(), levels.end(), [](const auto& a, const auto& b) {
    return parse_number(a) < parse_number(b);
  });
}

}  // namespace

void declare_order(Classes& classes, DeclaredLevels declared) {
  declared.labels = usable_levels(declared.labels);
  if (classes.size() == 0 || are_sorted(declared.labels, classes.kind)) return;
  constexpr u32 kAbsent = std::numeric_limits<u32>::max();
  classes.level_of.assign(classes.size(), kAbsent);
  for (u32 level = 0; level < declared.labels.size(); ++level) {
    if (const auto found = classes.find(declared.labels[level])) classes.level_of[*found] = level;
  }
  for (size_t k = 0; k < classes.size(); ++k) {
    if (classes.level_of[k] != kAbsent) continue;
    throw InputError("y has the class " + quoted(classes.label(k)) + ", which its levels lack");
  }
  classes.declared = std::move(declared);
}

Record describe_classes(const Classes& classes) {
  Record record;
  record.texts("class_kind") = {label_kind_names()[static_cast<size_t>(classes.kind)]};
  if (classes.kind == LabelKind::text) {
    record.texts("classes") = classes.texts;
  } else {
    record.numbers("classes") = classes.numbers;
  }
  record.texts("class_levels") = classes.declared.labels;
  record.numbers("class_positions").assign(classes.level_of.begin(), classes.level_of.end());
  record.numbers("class_ordered") = {static_cast<double>(classes.declared.is_ordered)};
  return record;
}

std::vector<size_t> declared_ranks(const Classes& classes) {
  std::vector<size_t> ranks(classes.size());
  std::iota(ranks.begin(), ranks.end(), size_t{0});
  std::vector<u32> used = classes.level_of;
  std::sort(used.begin(), used.end());
  for (size_t k = 0; k < used.size(); ++k) {
    const auto found = std::lower_bound(used.begin(), used.end(), classes.level_of[k]);
    ranks[k] = static_cast<size_t>(found - used.begin());
  }
  return ranks;
}

}  // namespace vectorforge
