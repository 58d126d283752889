// Gini or entropy on several targets of classes. With f(x) = x^2 for Gini and x log x for entropy,
// a side's *mixture* is f(weight) for each target, less f(class weight) for each of their classes.
// That is its summed entropy, or its summed Gini impurity times its weight.
#include "../tree/search/scorer.hpp"
#include "../tree/search/search.hpp"
#include "entropy_terms.hpp"
#include "several_targets.hpp"

namespace vectorforge {

namespace {

// A target that is pure in a node adds nothing to any mixture, and is left out. The classes of the
// others that occur in the node are its *slots*. A bin holds each slot's weight, and its own.
// `Term` is i64 for Gini on weights so small that it holds their squares, and otherwise i128.
template <class Term>
class JointCounts : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = false;
  struct Row {
    Span<const u32> slots;  // one for each mixed target
    i64 weight;
  };

  explicit JointCounts(Impurity impurity) : is_gini_(impurity == Impurity::gini) {}

  bool load(const BuildContext& context, Span<const u32> rows) {
    const std::vector<Target>& targets = context.data.labels.targets;
    const bool whole = context.sample.weights.whole;
    width_ = targets.size();
    // Real weights give up a few bits, so that the squares of all targets fit in one sum.
    const int shift = whole ? 0 : bit_width(width_) / 2;
    const NodeWeights weights(context.sample.weights, rows);
    weights_.reserve(rows.size), slots_.reserve(rows.size * width_);
    total_weight_ = 0, weight_unit_ = std::ldexp(weights.unit(), shift);
    for (size_t i = 0; i < rows.size; ++i)
      total_weight_ += weights_[i] = std::max<i64>(1, weights[rows[i]] >> shift);

    u32* table_rows = table_rows_.reserve(rows.size);
    for (size_t i = 0; i < rows.size; ++i)
      table_rows[i] = static_cast<u32>(context.table_row(rows[i]));
    totals_.assign(1, total_weight_), ordering_slots_.clear(), mixed_ = 0;
    for (const Target& target : targets) {
      const Span<const u32> own{table_rows, rows.size};
      mixed_ +=
          target.classes.size() == 2 ? count_two_classes(target, own) : count_classes(target, own);
    }
    if (mixed_ == 0) return false;
    if (context.data.has_categories) keep_most_even_slots();
    if (!is_gini_) entropy_term_.start(total_weight_, whole);
    terms_ = 0;
    for (size_t slot = 1; slot < words(); ++slot) terms_ += term(totals_[slot]);
    return true;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return weights_[i]; }
  double gain(double score) const {
    const double unit = is_gini_ ? 1 : kBitsPerNat / entropy_term_.scale();
    return (impurity(total_weight_, terms_) + score) * unit * weight_unit_ /
           static_cast<double>(width_);
  }

  // Categories are ordered by their share of one class, for each of a few classes.
  bool is_orderable() const { return false; }
  size_t orderings() const { return ordering_slots_.size(); }
  i64 order_sum(size_t i, size_t k) const {
    const auto [target, slot] = ordering_slots_[k];
    return row(i).slots[target] == slot ? weight(i) : 0;
  }

  size_t words() const { return totals_.size(); }
  static bool is_empty(const u64* bin) { return bin[0] == 0; }
  Row row(size_t i) const { return {{slots_.data() + i * width_, mixed_}, weights_[i]}; }
  static void add(u64* bin, Row row) {
    bin[0] += static_cast<u64>(row.weight);
    for (const u32 slot : row.slots) bin[slot] += static_cast<u64>(row.weight);
  }

  class Scan {
   public:
    Scan(const JointCounts& node, Buffer<i64>& tallies)
        : node_(&node), left_(tallies.reserve(node.words())), right_terms_(node.terms_) {
      std::fill_n(left_, node.words(), i64{0});
    }

    void move(size_t i) {
      const Row row = node_->row(i);
      weight_ += row.weight;
      // The sums stay in registers, where the stores to `left_` cannot touch them.
      Scan own = *this;
      if constexpr (kIsNarrow) {
        // The squares change by terms that are linear in the slots' weights, so sum those first.
        i64 left = 0, all = 0;
        for (const u32 slot : row.slots)
          left += own.left_[slot], all += own.node_->totals_[slot], own.left_[slot] += row.weight;
        const i64 moved = row.weight * static_cast<i64>(row.slots.size);
        own.left_terms_ += row.weight * (moved + 2 * left);
        own.right_terms_ += row.weight * (moved - 2 * (all - left));
      } else {
        for (const u32 slot : row.slots) own.shift(slot, row.weight);
      }
      *this = own;
    }
    void move_bin(const u64* bin) {
      weight_ += static_cast<i64>(bin[0]);
      for (size_t slot = 1; slot < node_->words(); ++slot) {
        if (kIsNarrow || bin[slot]) shift(slot, static_cast<i64>(bin[slot]));
      }
    }
    i64 left_weight() const { return weight_; }
    Fraction exact() const { return {}; }
    std::pair<double, double> values() const { return {}; }

    double score(double) const {
      return -(node_->impurity(weight_, left_terms_) +
               node_->impurity(node_->total_weight_ - weight_, right_terms_));
    }

    // Adding rows to a side never lowers its weighted impurity, so the score with the bin's rows on
    // neither side bounds every cut in the bin.
    double score_bound(const u64* bin, double) const {
      Term terms = right_terms_;
      for (size_t slot = 1; slot < node_->words(); ++slot) {
        const i64 right = node_->totals_[slot] - left_[slot];
        if (kIsNarrow || bin[slot])
          terms += node_->term(right - static_cast<i64>(bin[slot])) - node_->term(right);
      }
      const i64 beyond = node_->total_weight_ - weight_ - static_cast<i64>(bin[0]);
      const double least = node_->impurity(weight_, left_terms_) + node_->impurity(beyond, terms);
      const double rounding = node_->is_gini_ ? 0 : 0x1p16 * static_cast<double>(node_->words());
      return rounding - least * (1 - 1e-12);
    }

   private:
    void shift(size_t slot, i64 weight) {
      const i64 left = left_[slot], right = node_->totals_[slot] - left;
      left_terms_ += node_->term(left + weight) - node_->term(left);
      right_terms_ += node_->term(right - weight) - node_->term(right);
      left_[slot] = left + weight;
    }

    const JointCounts* node_;
    i64* left_;
    i64 weight_ = 0;
    Term left_terms_ = 0, right_terms_;
  };

 private:
  struct TargetSlot {
    size_t target;
    u32 slot;
  };

  static constexpr bool kIsNarrow = sizeof(Term) == sizeof(i64);

  Term term(i64 weight) const {
    if constexpr (kIsNarrow) {
      return weight * weight;
    } else {
      return is_gini_ ? i128{weight} * weight : entropy_term_(weight);
    }
  }
  double impurity(i64 weight, Term terms) const {
    const Term mixture = term(weight) * static_cast<i64>(mixed_) - terms;
    if constexpr (kIsNarrow)
      return static_cast<double>(mixture) / static_cast<double>(std::max<i64>(1, weight));
    if (mixture <= 0) return 0;
    return to_double(static_cast<u128>(mixture)) / (is_gini_ ? static_cast<double>(weight) : 1);
  }

  // These two give a slot to each class of one target, in the order of the classes. They return
  // false if the target is pure.
  bool count_two_classes(const Target& target, Span<const u32> rows) {
    const u32 first = static_cast<u32>(totals_.size()), *class_of = target.class_of.data();
    u32* slots = slots_.data() + mixed_;
    i64 second = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const u32 label = class_of[rows[i]];
      slots[i * width_] = first + label, second += weights_[i] * label;
    }
    if (second == 0 || second == total_weight_) return false;
    totals_.push_back(total_weight_ - second), totals_.push_back(second);
    ordering_slots_.push_back({mixed_, first + 1});
    return true;
  }

  bool count_classes(const Target& target, Span<const u32> rows) {
    by_label_.resize(std::max(by_label_.size(), target.classes.size()));
    labels_.resize(std::min(rows.size, target.classes.size()) + 1);
    u32* slots = slots_.data() + mixed_;
    size_t found = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const u32 label = labels_[found] = slots[i * width_] = target.class_of[rows[i]];
      found += by_label_[label] == 0, by_label_[label] += weights_[i];
    }
    if (found == 1) return by_label_[labels_[0]] = 0, false;
    labels_.resize(found);
    std::sort(labels_.begin(), labels_.end());
    for (const u32 label : labels_) {
      const u32 slot = static_cast<u32>(totals_.size());
      totals_.push_back(std::exchange(by_label_[label], slot));
      // The first of two classes would only reverse the order that the second gives.
      if (labels_.size() > 2 || label != labels_[0]) ordering_slots_.push_back({mixed_, slot});
    }
    for (size_t i = 0; i < rows.size; ++i)
      slots[i * width_] = static_cast<u32>(by_label_[slots[i * width_]]);
    for (const u32 label : labels_) by_label_[label] = 0;
    return true;
  }

  void keep_most_even_slots() {
    const auto key = [&](TargetSlot each) {
      return std::pair(std::abs(2 * totals_[each.slot] - total_weight_), each.slot);
    };
    std::sort(ordering_slots_.begin(), ordering_slots_.end(),
              [&](TargetSlot a, TargetSlot b) { return key(a) < key(b); });
    ordering_slots_.resize(std::min<size_t>(ordering_slots_.size(), 8));
  }

  const bool is_gini_;
  size_t width_ = 0, mixed_ = 0;  // the targets, and those that are not pure
  Buffer<i64> weights_;
  Buffer<u32> slots_, table_rows_;
  std::vector<i64> totals_;    // laid out as a bin
  std::vector<i64> by_label_;  // all zero between uses
  std::vector<u32> labels_;
  std::vector<TargetSlot> ordering_slots_;
  EntropyTerms entropy_term_;
  Term terms_ = 0;
  i64 total_weight_ = 0;
  double weight_unit_ = 1;
};

class JointCountsSplitter : public Splitter {
 public:
  explicit JointCountsSplitter(Impurity impurity)
      : is_gini_(impurity == Impurity::gini), narrow_(impurity), wide_(impurity) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const Span<const u32> rows = view.row_list();
    const auto search = [&](auto& scorer) {
      return scorer.load(context, rows) && search_node(scorer, context, view, worker, arena, split);
    };
    const Weights& weights = context.sample.weights;
    const bool is_narrow = is_gini_ && weights.whole &&
                           2 * bit_width(static_cast<u64>(NodeWeights(weights, rows).total(rows))) +
                                   bit_width(context.data.labels.targets.size()) <
                               63;
    return is_narrow ? search(narrow_) : search(wide_);
  }

 private:
  const bool is_gini_;
  JointCounts<i64> narrow_;
  JointCounts<i128> wide_;
};

}  // namespace

std::unique_ptr<Splitter> make_joint_counts_splitter(Impurity impurity) {
  return std::make_unique<JointCountsSplitter>(impurity);
}

}  // namespace vectorforge
