// A random choice of exactly `count` of the indices below `population`.
#pragma once

#include "random.hpp"

namespace vectorforge {

// The indices are put in a random order, and the first `count` are chosen. An index's place in that
// order takes constant time to find, so each worker of a cluster can ask about its own rows alone.
class Selection {
 public:
  Selection(size_t population, size_t count, Random random)
      : population_(population),
        count_(count),
        side_(std::max<size_t>(
            16, static_cast<size_t>(std::sqrt(static_cast<double>(population))) + 1)),
        shifts_(2 * kRounds * side_) {
    for (u32& shift : shifts_) shift = static_cast<u32>(random.below(side_));
  }

  // This is a Feistel network. The indices fill a square, whose lines and columns are rotated in
  // turn. An index that ends up past the population goes round again.
  bool contains(size_t index) const {
    const u32 side = static_cast<u32>(side_);
    u32 line = static_cast<u32>(index) / side, column = static_cast<u32>(index) % side;
    const auto wrap = [side](u32 position) { return std::min(position, position - side); };
    do {
      for (size_t round = 0; round < kRounds; ++round) {
        column = wrap(column + shifts_[2 * round * side + line]);
        line = wrap(line + shifts_[(2 * round + 1) * side + column]);
      }
      index = size_t{line} * side + column;
    } while (index >= population_);
    return index < count_;
  }

 private:
  static constexpr size_t kRounds = 2;

  size_t population_, count_, side_;
  std::vector<u32> shifts_;
};

}  // namespace vectorforge
