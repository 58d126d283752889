#include "interactions.hpp"

#include "../support/text.hpp"

#include <unordered_map>

namespace vectorforge {

namespace {

constexpr double kEndOfGroup = -1;

std::vector<std::vector<u32>> read_groups(const Parameters& parameters, const Schema& schema) {
  const Numbers& given = parameters.raw_numbers("interaction_cst");
  const Texts* names = parameters.keys("interaction_cst");
  if (given.empty() || given.back() != kEndOfGroup || (names && names->size() != given.size()))
    parameters.reject("interaction_cst", "lists of columns");
  std::unordered_map<std::string, u32> positions;
  for (u32 j = 0; j < schema.columns(); ++j) positions.emplace(schema.features[j].name, j);
  std::vector<std::vector<u32>> groups(1);
  for (size_t i = 0; i < given.size(); ++i) {
    if (names && !(*names)[i].empty()) {
      const auto found = positions.find((*names)[i]);
      if (found == positions.end()) {
        throw InputError("interaction_cst names " + quoted((*names)[i]) +
                         ", but there is no such column");
      }
      groups.back().push_back(found->second);
    } else if (given[i] == kEndOfGroup) {
      groups.emplace_back();
    } else if (given[i] >= 0 && given[i] < static_cast<double>(positions.size()) &&
               given[i] == std::floor(given[i])) {
      groups.back().push_back(static_cast<u32>(given[i]));
    } else {
      throw InputError("interaction_cst has a position that is not one of X's " +
                       counted(positions.size(), "column", "columns"));
    }
  }
  groups.pop_back();
  return groups;
}

}  // namespace

Parameter interactions_parameter() {
  return {"interaction_cst",
          Parameter::groups,
          kNone,
          {},
          "Groups of columns, by name or position. A path of a tree keeps to one group, and the "
          "columns that none lists make one more."};
}

std::shared_ptr<const InteractionGroups> InteractionGroups::read(Parameters& parameters,
                                                                 const Schema& schema) {
  if (!parameters.has("interaction_cst")) return nullptr;
  auto result = std::make_shared<InteractionGroups>();
  auto& groups = result->groups_ = read_groups(parameters, schema);
  auto& groups_of = result->groups_of_;
  groups_of.resize(schema.features.size());
  Numbers stored;
  for (u32 g = 0; g < groups.size(); ++g) {
    std::sort(groups[g].begin(), groups[g].end());
    groups[g].erase(std::unique(groups[g].begin(), groups[g].end()), groups[g].end());
    for (const u32 feature : groups[g]) groups_of[feature].push_back(g), stored.push_back(feature);
    stored.push_back(kEndOfGroup);
  }
  parameters.store("interaction_cst", std::move(stored));
  groups.emplace_back();
  for (u32 feature = 0; feature < groups_of.size(); ++feature) {
    // A derived feature belongs where its column does. Under this constraint it has only one.
    if (feature >= schema.columns()) {
      groups_of[feature] = groups_of[schema.column_of(feature)];
      for (const u32 g : groups_of[feature]) groups[g].push_back(feature);
    }
    if (!groups_of[feature].empty()) continue;
    groups_of[feature].push_back(static_cast<u32>(groups.size() - 1));
    groups.back().push_back(feature);
  }
  return result;
}

void InteractionGroups::find_allowed(const FeaturePath& path, std::vector<u8>& allowed) const {
  allowed.assign(groups_of_.size(), 0);
  for (const u32 g : groups_of_[path.feature]) {
    const std::vector<u32>& group = groups_[g];
    const FeaturePath* step = path.above;
    while (step && std::binary_search(group.begin(), group.end(), step->feature))
      step = step->above;
    for (size_t k = 0; !step && k < group.size(); ++k) allowed[group[k]] = 1;
  }
}

}  // namespace vectorforge
