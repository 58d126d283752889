// Squared error on several targets. It is moments.hpp with a vector in place of the target: the
// targets share one fixed-point unit, and a deviation is measured by its Euclidean length.
#include "../tree/search/scorer.hpp"
#include "../tree/search/search.hpp"
#include "deviation_bound.hpp"
#include "several_targets.hpp"

namespace vectorforge {

namespace {

// A bin holds the weight, the spread, and then each weighted target.
class JointMoments : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = false;
  using Row = Span<const u64>;

  bool load(const BuildContext& context, Span<const u32> rows) {
    const std::vector<Target>& targets = context.data.labels.targets;
    const NodeWeights weights(context.sample.weights, rows);
    width_ = targets.size();
    lowest_.resize(width_), highest_.resize(width_), totals_.resize(width_), means_.resize(width_);
    const size_t stride = words();
    u64* out = rows_.reserve(rows.size * stride);
    for (size_t j = 0; j < width_; ++j) {
      const double* values = targets[j].values();
      double low = kInfinity, high = -kInfinity;
      for (size_t i = 0; i < rows.size; ++i) {
        const double value = values[context.table_row(rows[i])];
        low = std::min(low, value), high = std::max(high, value);
        out[i * stride + kTargets + j] = bit_cast<u64>(value);
      }
      lowest_[j] = low, highest_[j] = high;
    }
    if (lowest_ == highest_) return false;
    for (size_t i = 0; i < rows.size; ++i)
      out[i * stride + kWeight] = static_cast<u64>(weights[rows[i]]), out[i * stride + kSpread] = 0;
    total_weight_ = weights.total(rows), weight_unit_ = weights.unit();
    if (context.data.has_categories) find_widest();
    quantise(rows.size, context.sample.weights.whole,
             context.options.criterion->settings().target_exponent);
    if (needs_score_bounds(rows.size, context.options)) add_spreads(rows.size);
    return true;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return static_cast<i64>(row(i)[kWeight]); }
  double gain(double score) const {
    const double sum = score / static_cast<double>(total_weight_) * weight_unit_;
    return in_loss_units_(in_loss_units_(sum / static_cast<double>(width_)));
  }

  // Categories are ordered by the mean of one target, for each of the widest targets.
  bool is_orderable() const { return false; }
  size_t orderings() const { return widest_.size(); }
  i64 order_sum(size_t i, size_t k) const { return target_of(row(i).data, widest_[k]); }

  size_t words() const { return kTargets + width_; }
  static bool is_empty(const u64* bin) { return bin[kWeight] == 0; }
  Row row(size_t i) const { return {rows_.data() + i * words(), words()}; }
  static void add(u64* bin, Row row) {
    for (size_t k = 0; k < row.size; ++k) bin[k] += row[k];
  }

  class Scan {
   public:
    Scan(const JointMoments& node, Buffer<i64>& tallies)
        : node_(&node), left_(tallies.reserve(node.width_)), width_(node.width_) {
      std::fill_n(left_, width_, i64{0});
    }

    void move(size_t i) { move_bin(node_->row(i).data); }
    void move_bin(const u64* bin) {
      weight_ += static_cast<i64>(bin[kWeight]);
      for (size_t j = 0; j < width_; ++j) left_[j] += target_of(bin, j);
    }
    i64 left_weight() const { return weight_; }
    Fraction exact() const { return {}; }
    std::pair<double, double> values() const { return {}; }

    double score(double) const {
      const double left = static_cast<double>(weight_);
      const double right = static_cast<double>(node_->total_weight_ - weight_);
      double squares = 0;
      for (size_t j = 0; j < width_; ++j) {
        const double difference = static_cast<double>(left_[j]) * right -
                                  static_cast<double>(node_->totals_[j] - left_[j]) * left;
        squares += difference * difference;
      }
      return squares / (left * right);
    }

    double score_bound(const u64* bin, double score_to_beat) const {
      const double left = static_cast<double>(weight_), weight = static_cast<double>(bin[kWeight]);
      double squares = 0;
      for (size_t j = 0; j < width_; ++j) {
        const double midway = static_cast<double>(left_[j]) +
                              static_cast<double>(target_of(bin, j)) / 2 -
                              node_->means_[j] * (left + weight / 2);
        squares += midway * midway;
      }
      const double spread = static_cast<double>(bin[kSpread]) * node_->spread_unit_;
      return node_->bound_.score_bound(std::sqrt(squares) + spread / 2, left, left + weight,
                                       score_to_beat);
    }

   private:
    const JointMoments* node_;
    i64* left_;
    size_t width_;
    i64 weight_ = 0;
  };

 private:
  static constexpr size_t kWeight = 0, kSpread = 1, kTargets = 2, kMostOrderings = 8;
  static i64 target_of(const u64* bin, size_t j) { return static_cast<i64>(bin[kTargets + j]); }
  double span(size_t j) const { return highest_[j] - lowest_[j]; }

  void find_widest() {
    widest_.resize(width_);
    std::iota(widest_.begin(), widest_.end(), size_t{0});
    const auto kept =
        widest_.begin() + static_cast<std::ptrdiff_t>(std::min(width_, kMostOrderings));
    std::partial_sort(widest_.begin(), kept, widest_.end(), [&](size_t a, size_t b) {
      return span(a) != span(b) ? span(a) > span(b) : a < b;
    });
    widest_.erase(kept, widest_.end());
  }

  void quantise(size_t count, bool whole, int target_exponent) {
    double widest = 0;
    for (size_t j = 0; j < width_; ++j) widest = std::max(widest, span(j));
    const int bits = whole ? std::min(41, 62 - bit_width(static_cast<u64>(total_weight_))) : 0;
    const int exponent = span_exponent(widest) - bits;
    in_loss_units_ = PowerOfTwo(exponent - target_exponent);
    const PowerOfTwo scale(-exponent);
    const size_t stride = words();
    double squares = 0;
    for (size_t j = 0; j < width_; ++j) {
      const auto to_fixed = [&, low = lowest_[j], is_finite = span(j) < kInfinity](double value) {
        return is_finite ? scale(value - low) : scale(value) - scale(low);
      };
      i64 total = 0;
      for (u64 *row = rows_.data(), *end = row + count * stride; row < end; row += stride) {
        const double fixed = to_fixed(bit_cast<double>(row[kTargets + j]));
        const i64 own = static_cast<i64>(row[kWeight]);
        const i64 target = whole ? static_cast<i64>(fixed + 0.5) * own
                                 : static_cast<i64>(fixed * static_cast<double>(own) + 0.5);
        row[kTargets + j] = static_cast<u64>(target), total += target;
      }
      totals_[j] = total;
      means_[j] = static_cast<double>(total) / static_cast<double>(total_weight_);
      const double range = whole ? to_fixed(highest_[j]) + 1 : 1;
      const double reach = std::max(means_[j], range - means_[j]);
      squares += reach * reach;
    }
    bound_ = DeviationBound(static_cast<double>(total_weight_), std::sqrt(squares));
  }

  void add_spreads(size_t count) {
    spread_unit_ = std::sqrt(static_cast<double>(width_));  // which keeps their sum below 2^62
    for (size_t i = 0; i < count; ++i) {
      double squares = 0;
      for (size_t j = 0; j < width_; ++j) {
        const double deviation = static_cast<double>(target_of(row(i).data, j)) -
                                 means_[j] * static_cast<double>(weight(i));
        squares += deviation * deviation;
      }
      rows_[i * words() + kSpread] = static_cast<u64>(std::sqrt(squares) / spread_unit_) + 1;
    }
  }

  Buffer<u64> rows_;
  size_t width_ = 0;
  Numbers lowest_, highest_, means_;
  std::vector<i64> totals_;
  std::vector<size_t> widest_;
  i64 total_weight_ = 0;
  double weight_unit_ = 1, spread_unit_ = 1;
  PowerOfTwo in_loss_units_;
  DeviationBound bound_;
};

}  // namespace

std::unique_ptr<Splitter> make_joint_moments_splitter() {
  return std::make_unique<ScorerSplitter<JointMoments>>();
}

}  // namespace vectorforge
