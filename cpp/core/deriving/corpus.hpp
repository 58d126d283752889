// The different texts of a column, and the common phrases that each one has.
#pragma once

#include "../data/schema.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// Texts and phrases are sorted, so nothing here depends on the order of the rows. A rare phrase is
// left out, so that it cannot reach a model.
struct Corpus {
  static constexpr u32 kNoText = ~u32{0};

  Corpus(const Column& column, size_t rows, Worker& worker);

  size_t texts() const { return starts.size() - 1; }
  Span<const u32> phrases_of(size_t text) const {
    return {members.data() + starts[text], starts[text + 1] - starts[text]};
  }

  Texts phrases;             // pieces of words come last
  std::vector<u32> text_of;  // for each row
  std::vector<size_t> starts{0};
  std::vector<u32> members;
};

// Whether a column may have words: it is free text, or many labels that are no numbers or dates.
bool has_words(const Feature& column);

}  // namespace vectorforge
