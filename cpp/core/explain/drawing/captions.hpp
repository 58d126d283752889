// What a drawing of a tree says, before any of it has a position.
#pragma once

#include "../../model/model.hpp"

namespace vectorforge {

// A part of a bar. Its ends are shares of the bar's length.
struct BarPart {
  double from, to;
  std::string colour;
};

struct NodeCaption {
  size_t parent;  // its position among the captions. The root has its own
  bool is_last;   // whether none of its children is drawn
  Texts words;    // of its condition. A line may break between any two
  std::string fill;
  std::vector<BarPart> bar;  // the classes' shares, or a last node's value
  Texts summary;             // the words under the condition, unless the node has a row of a table
  Texts cells;               // that row
};

// A heading of the table, or an entry of the legend. Either part may be absent.
struct Key {
  Texts swatches;
  std::string text;
};

struct TreeCaptions {
  std::vector<NodeCaption> nodes;  // in preorder
  Texts title;                     // its sentences
  std::vector<Key> headings, legend;
  size_t bar_before = 0;  // the column of the table that follows the bars
  bool has_bars = true, bars_are_shares = false;
};

// Without `max_depth`, the tree is shown to the greatest depth, up to 8, that has at most 32
// leaves. `style` may have the arguments `colors`, `labels` and `time_unit`.
TreeCaptions caption_tree(const Model& model, size_t tree, std::optional<size_t> max_depth,
                          std::optional<int> digits, const Record& style);

// The parts of a text between its spaces.
Texts words_of(const std::string& text);

// The number of characters in UTF-8 text.
size_t character_count(const std::string& text);

// Shortens a text to `most` characters by dropping its middle, because names often differ only at
// one end.
std::string shortened(const std::string& text, size_t most);

}  // namespace vectorforge
