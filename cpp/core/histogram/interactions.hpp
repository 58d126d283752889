// The parameter `interaction_cst`: groups of columns, of which each path of a tree keeps to one.
#pragma once

#include "../data/schema.hpp"
#include "../support/parameters.hpp"
#include "../tree/node.hpp"

namespace vectorforge {

Parameter interactions_parameter();

// The features of the splits above a node, from the nearest up.
struct FeaturePath {
  u32 feature;
  const FeaturePath* above;
};

class InteractionGroups {
 public:
  // Null if there is no constraint. The hosts give the groups end to end, with -1 after each. A
  // column is its position from 0, or else any number with its name as the key.
  static std::shared_ptr<const InteractionGroups> read(Parameters& parameters,
                                                       const Schema& schema);

  // Sets a flag for each feature: whether it is in a group that has all of the path's features.
  void find_allowed(const FeaturePath& path, std::vector<u8>& allowed) const;

 private:
  std::vector<std::vector<u32>>
      groups_;  // each ascending; the columns that none lists are one more
  std::vector<std::vector<u32>> groups_of_;  // by feature
};

}  // namespace vectorforge
