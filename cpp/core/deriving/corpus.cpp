#include "corpus.hpp"

#include "../data/cells.hpp"
#include "../data/training_set.hpp"
#include "../data/words.hpp"
#include "../support/random.hpp"

#include <array>
#include <unordered_map>

namespace vectorforge {

namespace {

// A common phrase is in at least this many rows, and in this many differently worded texts.
constexpr size_t kLeastRows = 5, kLeastTexts = 3;
constexpr size_t kMostPhrases = 20'000;
// Pieces of words help with short labels that are spelled in many ways, and little with prose.
constexpr double kMostWordsForPieces = 8;

struct Counted {
  std::string_view phrase;
  size_t rows = 0, texts = 0, last_text = Corpus::kNoText;
  // The first few different wordings of its texts.
  size_t wordings = 0;
  std::array<double, kLeastTexts> seen{};

  void add(size_t text_rows, double wording) {
    rows += text_rows, ++texts;
    if (wordings < seen.size() && !std::count(seen.begin(), seen.begin() + wordings, wording))
      seen[wordings++] = wording;
  }
};

// Texts that differ only in their digits, as copies of a note with other ticket numbers do, share
// it.
double wording_of(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(), is_digit), text.end());
  return hash_of_text(text);
}

// Numbers the rows' plain texts in sorted order, and returns them.
Texts number_texts(const Column& column, size_t rows, std::vector<u32>& text_of, Worker& worker) {
  std::vector<std::pair<std::string, u32>> cells;  // each with its code
  std::vector<u8> is_seen(column.levels.size());
  for (size_t row = 0; row < rows; ++row) {
    const u32 code = column.stored<u32>(row);
    if (code >= is_seen.size() || std::exchange(is_seen[code], 1) ||
        trimmed(column.levels[code]).empty())
      continue;
    worker.tick(cells.emplace_back(plain_text(column.levels[code]), code).first.size());
  }
  std::sort(cells.begin(), cells.end());
  Texts texts;
  std::vector<u32> by_code(is_seen.size() + 1, Corpus::kNoText);
  for (auto& [text, code] : cells) {
    if (texts.empty() || texts.back() != text) texts.push_back(std::move(text));
    by_code[code] = static_cast<u32>(texts.size() - 1);
  }
  for (size_t row = 0; row < rows; ++row)
    text_of.push_back(by_code[std::min<size_t>(column.stored<u32>(row), is_seen.size())]);
  return texts;
}

// The positions of the common phrases, in the order that the corpus gives them.
std::vector<u32> common_phrases(const std::vector<Counted>& all) {
  std::vector<u32> kept;
  for (u32 k = 0; k < all.size(); ++k) {
    if (all[k].rows >= kLeastRows && all[k].wordings == kLeastTexts) kept.push_back(k);
  }
  std::stable_sort(kept.begin(), kept.end(),
                   [&](u32 a, u32 b) { return all[a].texts > all[b].texts; });
  kept.resize(std::min(kept.size(), kMostPhrases));
  std::sort(kept.begin(), kept.end(), [&](u32 a, u32 b) { return all[a].phrase < all[b].phrase; });
  std::stable_partition(kept.begin(), kept.end(), [&](u32 k) { return !is_piece(all[k].phrase); });
  return kept;
}

}  // namespace

Corpus::Corpus(const Column& column, size_t rows, Worker& worker) {
  const Texts plain = number_texts(column, rows, text_of, worker);
  std::vector<size_t> rows_with(plain.size());
  for (const u32 text : text_of) {
    if (text != kNoText) ++rows_with[text];
  }
  double words = 0;
  for (const std::string& text : plain) words += count_words(text);
  const bool with_pieces = words <= kMostWordsForPieces * static_cast<double>(plain.size());

  std::vector<Counted> all;
  std::unordered_map<std::string_view, u32> positions;
  std::vector<u32> found;
  std::vector<size_t> ends;
  for (size_t text = 0; text < plain.size(); ++text) {
    const double wording = wording_of(plain[text]);
    for_each_phrase(plain[text], with_pieces, [&](std::string_view phrase) {
      const auto [entry, is_new] = positions.try_emplace(phrase, static_cast<u32>(all.size()));
      Counted& counted = is_new ? all.emplace_back(Counted{phrase}) : all[entry->second];
      if (std::exchange(counted.last_text, text) == text) return;
      counted.add(rows_with[text], wording), found.push_back(entry->second);
    });
    ends.push_back(found.size());
    worker.tick(16 * plain[text].size());
  }

  std::vector<u32> places(all.size(), kNoText);
  for (const u32 k : common_phrases(all))
    places[k] = static_cast<u32>(phrases.size()), phrases.emplace_back(all[k].phrase);
  for (size_t text = 0, i = 0; text < plain.size(); ++text) {
    for (; i < ends[text]; ++i) {
      if (places[found[i]] != kNoText) members.push_back(places[found[i]]);
    }
    starts.push_back(members.size());
  }
}

bool has_words(const Feature& column) {
  if (!has_many_levels(column)) return column.kind == Kind::text;
  // A number or a date may come in another spelling, whose pieces would differ.
  const auto is_value = [](const std::string& label) {
    return !std::isnan(parse_plain_number(label)) || !std::isnan(parse_time(label));
  };
  const Texts& labels = column.levels;
  return 2 * static_cast<size_t>(std::count_if(labels.begin(), labels.end(), is_value)) <
         labels.size();
}

}  // namespace vectorforge
