// Computing all features that read the words of one column, in one pass over its text.
#pragma once

#include "derived_feature.hpp"

#include <string_view>
#include <unordered_map>

namespace vectorforge {

class PhraseIndex {
 public:
  // The feature must outlive the index. `slot` is its place among the results.
  void add(const DerivedFeature& feature, size_t slot);

  // Fills the features' slots. Each different cell of the bound column is read once.
  void compute(const Column& column, size_t rows, std::vector<Numbers>& results) const;

 private:
  struct Use {
    size_t feature;  // among those of this index
    double number;
  };

  std::vector<size_t> slots_;
  std::unordered_map<std::string_view, std::vector<Use>> uses_;
  bool has_pieces_ = false;
};

// A bound column in which every row has that text, and reads as `value`.
Column constant_text_column(std::string text, double value);

}  // namespace vectorforge
