// The order that a factor or a Categorical declares for its classes.
//
// The core always numbers classes in sorted order, so the declared order never changes which trees
// are grown. It says which of two classes is the positive one, and how a list of class weights is
// read, and it lets R show a model's classes as the factor had them.
#pragma once

#include "target.hpp"

namespace vectorforge {

// Gives the classes the order of y's declared levels, among which each class must be. Levels that
// are already sorted are not kept, so such a y gives the same model file as plain labels do.
void declare_order(Classes& classes, DeclaredLevels declared);

// The labels, their kind and their declared order, from which a host makes labels of its own.
Record describe_classes(const Classes& classes);

// Each class's place, counting from 0, when the classes are listed in their declared order.
std::vector<size_t> declared_ranks(const Classes& classes);

// Whether there are two classes, and they were declared in the reverse of their sorted order. The
// positive class is the one declared last, which is then class 0.
inline bool first_class_is_positive(const Classes& classes) {
  return classes.level_of.size() == 2 && classes.level_of[0] > classes.level_of[1];
}

}  // namespace vectorforge
