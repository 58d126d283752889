#include "phrase_index.hpp"

#include "../data/cells.hpp"
#include "../data/words.hpp"

namespace vectorforge {

void PhraseIndex::add(const DerivedFeature& feature, size_t slot) {
  for (size_t k = 0; k < feature.phrases.size(); ++k) {
    uses_[feature.phrases[k]].push_back({slots_.size(), feature.numbers[k]});
    has_pieces_ = has_pieces_ || is_piece(feature.phrases[k]);
  }
  slots_.push_back(slot);
}

void PhraseIndex::compute(const Column& column, size_t rows, std::vector<Numbers>& results) const {
  for (const size_t slot : slots_) results[slot].assign(rows, kMissing);
  std::vector<size_t> first_rows(column.levels.size(), rows);
  std::vector<const std::vector<Use>*> found;
  const std::function<void(std::string_view)> look_up = [&](std::string_view phrase) {
    if (const auto entry = uses_.find(phrase); entry != uses_.end())
      found.push_back(&entry->second);
  };
  for (size_t row = 0; row < rows; ++row) {
    const u32 code = column.stored<u32>(row);
    if (code >= first_rows.size() || trimmed(column.levels[code]).empty()) continue;
    const size_t first = first_rows[code] = std::min(first_rows[code], row);
    for (const size_t slot : slots_) results[slot][row] = first < row ? results[slot][first] : 0;
    if (first < row) continue;
    found.clear();
    for_each_phrase(plain_text(column.levels[code]), has_pieces_, look_up);
    std::sort(found.begin(), found.end(), std::less());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    for (const std::vector<Use>* uses : found) {
      for (const Use& use : *uses) results[slots_[use.feature]][row] += use.number;
    }
  }
}

Column constant_text_column(std::string text, double value) {
  static constexpr i32 kOnlyCode = 0;
  return {&kOnlyCode, 0, Storage::int32, Kind::text, {std::move(text)}, {value}};
}

}  // namespace vectorforge
