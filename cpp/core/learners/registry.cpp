#include "ada_boost.hpp"
#include "additive_boosting.hpp"
#include "forest/forest.hpp"
#include "gradient_boosting.hpp"
#include "single_tree.hpp"

namespace vectorforge {

const std::vector<Learner>& learners() {
  static const std::vector<Learner> table{
      decision_tree_learner(), random_forest_learner(),     gradient_boosting_learner(),
      ada_boost_learner(),     additive_boosting_learner(),
  };
  return table;
}

const Learner* find_learner(const std::string& name) {
  for (const Learner& learner : learners()) {
    if (learner.name == name) return &learner;
  }
  return nullptr;
}

}  // namespace vectorforge
