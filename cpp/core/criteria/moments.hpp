// Squared error, from sums of weights and of weighted targets.
#pragma once

#include "../tree/search/buckets.hpp"
#include "../tree/search/scorer.hpp"
#include "deviation_bound.hpp"

namespace vectorforge {

// Each node converts its targets to fixed point, on a scale from its own lowest to its highest
// target. So a constant offset in y costs no precision, and neither does an outlier once it is
// split off.
//
// A bin holds the weighted target, the weight, and the *spread*: the summed absolute deviation from
// the node's mean, rounded up. With integer weights (`Whole`), the weight and the spread share one
// 64-bit word.
template <bool Whole>
class Moments : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = Whole;
  static constexpr size_t kWords = Whole ? 2 : 4;
  struct alignas(16) Row {
    u64 words[kWords];
  };

  // Returns false when the node is pure. Two classes are read as 0 and 1. With `keeps_positive`, no
  // target above the node's lowest is rounded down to it.
  bool load(const BuildContext& context, Span<const u32> rows, bool keeps_positive = false) {
    const Sample& sample = context.sample;
    const NodeWeights weights(sample.weights, rows);
    Row* out = rows_.reserve(rows.size);
    double low = kInfinity, high = -kInfinity;
    i64 total_weight = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const double value = sample.target(rows[i]);
      const i64 weight = weights[rows[i]];
      low = std::min(low, value), high = std::max(high, value);
      total_weight += weight;
      out[i] = {{bit_cast<u64>(value), static_cast<u64>(weight) << kWeightShift}};
    }
    if (low == high) return false;
    total_weight_ = total_weight, weight_unit_ = weights.unit();
    lowest_ = low, highest_ = high;
    quantise(rows.size, low, high, context.options.criterion->settings().target_exponent,
             keeps_positive);
    if (needs_score_bounds(rows.size, context.options)) add_spreads(rows.size);
    return true;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return weight_of(rows_[i].words); }
  double range() const { return range_; }
  double deviation(size_t i) const {
    return static_cast<double>(target_of(rows_[i].words)) - mean_ * static_cast<double>(weight(i));
  }
  double gain(double score) const {
    return in_loss_units_(
        in_loss_units_(score / static_cast<double>(total_weight_) * weight_unit_));
  }

  i64 order_sum(size_t i, size_t) const { return target_of(rows_[i].words); }

  static constexpr size_t words() { return kWords; }
  static bool is_empty(const u64* bin) { return bin[1] == 0; }
  Row row(size_t i) const { return rows_[i]; }
  static void add(u64* bin, const Row& row) {
    typedef u64 Pair __attribute__((vector_size(16)));
    for (size_t k = 0; k < kWords; k += 2) {
      Pair sum, term;
      std::memcpy(&sum, bin + k, sizeof sum), std::memcpy(&term, row.words + k, sizeof term);
      sum += term;
      std::memcpy(bin + k, &sum, sizeof sum);
    }
  }

  class Scan {
   public:
    Scan(const Moments& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { move_bin(node_->rows_[i].words); }
    void move_bin(const u64* bin) { target_ += target_of(bin), weight_ += weight_of(bin); }
    i64 left_weight() const { return weight_; }
    Fraction exact() const { return {}; }

    double score(double) const {
      const double difference = this->difference();
      return difference * difference / (left() * right());
    }

    double score_bound(const u64* bin, double score_to_beat) const {
      // Within the bin, the deviation strays from its mid-way value by at most half the spread.
      const double weight = static_cast<double>(weight_of(bin));
      const double midway = static_cast<double>(target_) + static_cast<double>(target_of(bin)) / 2 -
                            node_->mean_ * (left() + weight / 2);
      const double spread = static_cast<double>(spread_of(bin)) * node_->spread_unit_;
      return node_->bound_.score_bound(std::fabs(midway) + spread / 2, left(), left() + weight,
                                       score_to_beat);
    }

    std::pair<double, double> values() const {
      return {node_->value(static_cast<double>(target_) / left()),
              node_->value(static_cast<double>(node_->total_target_ - target_) / right())};
    }

   protected:
    double left() const { return static_cast<double>(weight_); }
    double right() const { return static_cast<double>(node_->total_weight_ - weight_); }
    // The difference of the two means, times both weights.
    double difference() const {
      return static_cast<double>(target_) * right() -
             static_cast<double>(node_->total_target_ - target_) * left();
    }

    const Moments* node_;
    i64 target_ = 0, weight_ = 0;
  };

 protected:
  static constexpr int kWeightShift = Whole ? 32 : 0;
  static i64 target_of(const u64* bin) { return static_cast<i64>(bin[0]); }
  static i64 weight_of(const u64* bin) { return static_cast<i64>(bin[1] >> kWeightShift); }
  static i64 spread_of(const u64* bin) {
    return Whole ? static_cast<u32>(bin[1]) : static_cast<i64>(bin[kWords - 1]);
  }

  // A fixed-point mean in the unit of y. Rounding can take it outside the node's targets, and far
  // outside for rows whose weight is a tiny share of the node's, so it is clamped to their range.
  double value(double fixed) const {
    return std::clamp(PowerOfTwo(exponent_)(origin_ + fixed), lowest_, highest_);
  }

  void quantise(size_t count, double low, double high, int target_exponent, bool keeps_positive) {
    // A fixed number of bits makes weights count exactly as repeated rows do.
    const int bits = Whole ? std::min(41, 62 - bit_width(static_cast<u64>(total_weight_))) : 0;
    exponent_ = span_exponent(high - low) - bits;
    in_loss_units_ = PowerOfTwo(exponent_ - target_exponent);
    const PowerOfTwo scale(-exponent_);
    const double origin = origin_ = scale(low);
    i64 total = 0;
    for (Row& row : Span<Row>{rows_.data(), count}) {
      const double value = bit_cast<double>(row.words[0]), fixed = scale(value) - origin;
      const i64 weight = weight_of(row.words);
      i64 target = Whole ? static_cast<i64>(fixed + 0.5) * weight
                         : static_cast<i64>(fixed * static_cast<double>(weight) + 0.5);
      if (keeps_positive && target == 0 && value > low) target = Whole ? weight : 1;
      row.words[0] = static_cast<u64>(target);
      total += target;
    }
    total_target_ = total;
    mean_ = static_cast<double>(total) / static_cast<double>(total_weight_);
    range_ = Whole ? scale(high) - origin + 1 : 1;
  }

  void add_spreads(size_t count) {
    const double weight = static_cast<double>(total_weight_);
    // Absolute deviations total at most half of weight times range.
    spread_unit_ = Whole ? weight * range_ * 0x1p-32 : 1;
    const double scale = 1 / spread_unit_;
    for (size_t i = 0; i < count; ++i) {
      rows_[i].words[kWords - 1] +=
          static_cast<u64>(static_cast<i64>(std::fabs(deviation(i)) * scale) + 1);
    }
    bound_ = DeviationBound(weight, std::max(mean_, range_ - mean_));
  }

  Buffer<Row> rows_;
  i64 total_weight_ = 0, total_target_ = 0;
  double weight_unit_ = 1, spread_unit_ = 1, origin_ = 0, mean_ = 0, range_ = 0;
  double lowest_ = 0, highest_ = 0;  // of the node's targets
  int exponent_ = 0;                 // a fixed-point step is 2^exponent_
  PowerOfTwo in_loss_units_;
  DeviationBound bound_;
};

}  // namespace vectorforge
