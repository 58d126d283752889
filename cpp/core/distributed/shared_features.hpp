// The features that one worker has derived from the studied rows, as all workers apply them.
#pragma once

#include "../deriving/derivation.hpp"

namespace vectorforge {

class SharedFeatures {
 public:
  // The form in which the host sends them. `studied` has those rows' positions in the table.
  static Record pack(const std::vector<LearnedFeature>& features, const Schema& columns,
                     const Numbers& studied);

  SharedFeatures() = default;
  SharedFeatures(const Record& packed, const Schema& columns);

  const FeatureMap& map() const { return map_; }
  // How many cross-fitted values there are.
  size_t stored_values() const;

  // Appends the features to a bound partition that starts at `first_row` of the table, and blanks
  // its free text.
  void append_to(Table& partition, size_t first_row) const;

 private:
  FeatureMap map_;
  std::vector<LearnedFeature> learned_;
  Numbers studied_;
};

}  // namespace vectorforge
