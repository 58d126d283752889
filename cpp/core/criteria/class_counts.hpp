// What Gini and entropy share: the weight of each class on either side of a cut.
#pragma once

#include "../tree/search/scorer.hpp"
#include "../tree/splitter.hpp"

#include <utility>

namespace vectorforge {

// The classes that occur in a node are renumbered from 0 as *slots*, so absent classes cost
// nothing. A histogram bin holds the weight of each slot.
class ClassCounts : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = false;
  struct Row {
    u64 slot;
    i64 weight;
  };

  // False when the node is pure.
  bool load(const BuildContext& context, Span<const u32> rows) {
    const Sample& sample = context.sample;
    const NodeWeights weights(sample.weights, rows);
    for (const u32 label : labels()) by_label_[label] = 0;
    by_label_.resize(sample.classes);
    const size_t most = std::min(sample.classes, rows.size);
    u32* labels = labels_.reserve(most + 1);
    i64* by_label = by_label_.data();
    Row* out = rows_.reserve(rows.size);
    size_t slots = 0;
    i64 total = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const u32 label = labels[slots] = sample.class_of[rows[i]];
      const i64 weight = weights[rows[i]];
      slots += by_label[label] == 0;
      by_label[label] += weight, total += weight;
      out[i] = {label, weight};
    }
    slots_ = slots, total_weight_ = total, weight_unit_ = weights.unit();
    if (slots == 1) return false;

    // Slots get an order that does not depend on the order of the rows: by label for two classes,
    // and otherwise heaviest first. Only category splits and monotonic constraints depend on it.
    if (slots == 2) {
      if (labels[0] > labels[1]) std::swap(labels[0], labels[1]);
    } else if (context.data.has_categories) {
      std::sort(labels, labels + slots, [&](u32 a, u32 b) {
        return by_label[a] != by_label[b] ? by_label[a] > by_label[b] : a < b;
      });
    }
    i64* totals = totals_.reserve(slots);
    for (size_t slot = 0; slot < slots; ++slot) {
      totals[slot] = std::exchange(by_label[labels[slot]], static_cast<i64>(slot));
    }
    for (Row& row : Span<Row>{out, rows.size}) row.slot = static_cast<u64>(by_label[row.slot]);
    return true;
  }

  Span<const u32> labels() const { return {labels_.data(), slots_}; }
  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return rows_[i].weight; }

  // Categories are ordered by their share of one class, for each of the heaviest classes.
  bool is_orderable() const { return slots_ == 2; }
  size_t orderings() const { return slots_ == 2 ? 1 : std::min<size_t>(slots_, 8); }
  i64 order_sum(size_t i, size_t slot) const { return rows_[i].slot == slot ? weight(i) : 0; }

  size_t words() const { return slots_; }
  bool is_empty(const u64* bin) const {
    u64 any = 0;
    for (size_t slot = 0; slot < slots_; ++slot) any |= bin[slot];
    return any == 0;
  }
  Row row(size_t i) const { return rows_[i]; }
  static void add(u64* bin, Row row) { bin[row.slot] += static_cast<u64>(row.weight); }

  class Scan {
   public:
    Scan(const ClassCounts& node, Buffer<i64>& tallies)
        : rows_(node.rows_.data()),
          totals_(node.totals_.data()),
          left_(tallies.reserve(node.slots_)),
          slots_(node.slots_),
          right_weight_(node.total_weight_) {
      std::fill_n(left_, slots_, i64{0});
    }

    i64 left_weight() const { return left_weight_; }
    std::pair<double, double> values() const {
      return {static_cast<double>(left_[1]) / static_cast<double>(left_weight_),
              static_cast<double>(totals_[1] - left_[1]) / static_cast<double>(right_weight_)};
    }

   protected:
    const Row* rows_;
    const i64* totals_;
    i64* left_;
    size_t slots_;
    i64 left_weight_ = 0, right_weight_;
  };

 protected:
  Buffer<Row> rows_;
  Buffer<u32> labels_;
  Buffer<i64> totals_;
  std::vector<i64> by_label_;  // zero except at this node's labels
  size_t slots_ = 0;
  i64 total_weight_ = 0;
  double weight_unit_ = 1;
};

}  // namespace vectorforge
