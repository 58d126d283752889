// Trees for a y of several columns. A split minimises the mean of the targets' losses.
#pragma once

#include "../tree/splitter.hpp"

namespace vectorforge {

// The criterion that applies `single` to every target. A leaf's vector has each target's mean, or
// else the share of each class, with the targets' classes numbered end to end.
std::unique_ptr<Criterion> for_several_targets(std::shared_ptr<const Criterion> single);

enum class Impurity { gini, entropy };

std::unique_ptr<Splitter> make_joint_moments_splitter();
std::unique_ptr<Splitter> make_joint_counts_splitter(Impurity impurity);

}  // namespace vectorforge
