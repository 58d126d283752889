// Gini for two classes and whole weights, where it is squared error on 0 and 1 in exact integers.
#pragma once

#include "../tree/search/scorer.hpp"
#include "../tree/splitter.hpp"
#include "deviation_bound.hpp"

namespace vectorforge {

// A bin is one 64-bit word: the total weight in the high half, and the weight of the second class
// in the low half.
class TwoClasses : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = true;

  // False when the node is pure. pair_at(position) returns a row's weight << 1 | class.
  template <class PairAt>
  bool load(size_t count, PairAt pair_at) {
    u64* out = rows_.reserve(count);
    u64 total = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; ++i) {
      const u64 pair = pair_at(i), weight = pair >> 1;
      total += out[i] = weight << 32 | (weight & -(pair & 1));
    }
    total_weight_ = weight_of(total), total_second_ = second_of(total);
    if (total_second_ == 0 || total_second_ == total_weight_) return false;
    mean_ = static_cast<double>(total_second_) / static_cast<double>(total_weight_);
    bound_ = DeviationBound(static_cast<double>(total_weight_), std::max(mean_, 1 - mean_));
    return true;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return 1; }
  i64 weight(size_t i) const { return weight_of(rows_[i]); }
  double range() const { return 1; }
  double deviation(size_t i) const {
    return static_cast<double>(second_of(rows_[i])) - mean_ * static_cast<double>(weight(i));
  }
  double gain(double score) const { return 2 * score / static_cast<double>(total_weight_); }

  i64 order_sum(size_t i, size_t) const { return second_of(rows_[i]); }

  static constexpr size_t words() { return 1; }
  static bool is_empty(const u64* bin) { return *bin == 0; }
  u64 row(size_t i) const { return rows_[i]; }
  static void add(u64* bin, u64 row) { *bin += row; }

  class Scan {
   public:
    Scan(const TwoClasses& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { left_ += node_->rows_[i]; }
    void move_bin(const u64* bin) { left_ += *bin; }
    i64 left_weight() const { return weight_of(left_); }

    double score(double) const {
      const double difference = static_cast<double>(this->difference());
      return difference * difference / static_cast<double>(weight_product());
    }
    Fraction exact() const {
      return {static_cast<u128>(i128{difference()} * difference()),
              static_cast<u64>(weight_product())};
    }

    double score_bound(const u64* bin, double score_to_beat) const {
      // The deviation is highest if the bin's second class comes first, and lowest if it comes
      // last.
      const double mean = node_->mean_, before = static_cast<double>(left_weight());
      const double weight = static_cast<double>(weight_of(*bin));
      const double second = static_cast<double>(second_of(*bin));
      const double start = static_cast<double>(second_of(left_)) - mean * before;
      const double most = std::max(start + second * (1 - mean), (weight - second) * mean - start);
      return node_->bound_.score_bound(most, before, before + weight, score_to_beat);
    }

    std::pair<double, double> values() const {
      const i64 second = second_of(left_);
      return {static_cast<double>(second) / static_cast<double>(left_weight()),
              static_cast<double>(node_->total_second_ - second) /
                  static_cast<double>(node_->total_weight_ - left_weight())};
    }

   private:
    i64 difference() const {
      return second_of(left_) * node_->total_weight_ - node_->total_second_ * left_weight();
    }
    i64 weight_product() const { return left_weight() * (node_->total_weight_ - left_weight()); }

    const TwoClasses* node_;
    u64 left_ = 0;
  };

 private:
  static i64 weight_of(u64 bin) { return static_cast<i64>(bin >> 32); }
  static i64 second_of(u64 bin) { return static_cast<u32>(bin); }

  Buffer<u64> rows_;
  i64 total_weight_ = 0, total_second_ = 0;
  double mean_ = 0;
  DeviationBound bound_;
};

}  // namespace vectorforge
