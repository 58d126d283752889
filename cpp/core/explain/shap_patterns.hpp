// Which rows of a table fail which features, on the path to a leaf.
#pragma once

#include "../support/basics.hpp"

namespace vectorforge {

// Each distinct feature of a path has a *slot*. A row fails a slot if it goes the other way at any
// of the path's splits on that feature, and its *pattern* has a bit for each slot that it fails.
// Patterns are kept in *planes*, each of which has a byte for each row, and so eight slots.
class PathPatterns {
 public:
  explicit PathPatterns(size_t row_count) : rows(row_count), words(divide_up(rows, 64)) {}

  // Adds a split to the path, and returns the set in which to put the rows that go right there.
  // The slot is one of the path's, or the next. `turn` must follow.
  u64* open(size_t slot) {
    if (slot == latest_.size()) latest_.push_back(kNoStep);
    steps_.push_back({slot, std::exchange(latest_[slot], steps_.size())});
    if (sets_.size() < 2 * steps_.size() * words) sets_.resize(2 * steps_.size() * words);
    if (is_stale_.size() <= slot) is_stale_.resize(slot + 1);
    return &sets_[2 * (steps_.size() - 1) * words];
  }
  // Takes the path to the left (0) or the right (1) of its last split.
  void turn(size_t side) {
    const Step step = steps_.back();
    u64* own = &sets_[2 * (steps_.size() - 1) * words];
    const u64* earlier = step.earlier == kNoStep ? nullptr : failing_at(step.earlier);
    for (size_t w = 0, count = words; w < count; ++w)
      own[count + w] = (own[w] ^ (0 - u64{side})) | (earlier ? earlier[w] : 0);
    is_stale_[step.slot] = true;
  }
  // Removes the last split, and returns whether its slot went with it.
  bool close() {
    const Step step = steps_.back();
    steps_.pop_back(), is_stale_[step.slot] = true, latest_[step.slot] = step.earlier;
    if (step.earlier == kNoStep) latest_.pop_back();
    return step.earlier == kNoStep;
  }

  const u64* failing(size_t slot) const { return failing_at(latest_[slot]); }
  // Brings the planes up to date. Only the slots that have changed are written.
  void update_planes();
  const u8* plane(size_t index) const { return &planes_[index * 64 * words]; }

  const size_t rows, words;

 private:
  static constexpr size_t kNoStep = ~size_t{0};
  struct Step {
    size_t slot, earlier;  // `earlier` is the previous step with that slot
  };

  const u64* failing_at(size_t step) const { return &sets_[(2 * step + 1) * words]; }

  std::vector<Step> steps_;
  std::vector<size_t> latest_;  // by slot, its last step
  std::vector<u64> sets_;       // by step: the rows that go right, and those that fail its slot
  std::vector<u8> is_stale_, planes_;
};

}  // namespace vectorforge
