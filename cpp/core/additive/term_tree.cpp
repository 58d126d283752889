#include "term_tree.hpp"

#include <array>

namespace vectorforge {

namespace {

using Cells = std::vector<u32>;
// Some cells of each axis. A term of one feature has the one cell 0 on its second.
using Block = std::array<Cells, 2>;

// A leaf must have some weight. This much changes no mean.
constexpr double kEmptyWeight = 0x1p-200;
// Among cells without rows, differences still count a little: as this share of a mean row's weight.
constexpr double kEmptyShare = 0.05;

class TermTreeWriter {
 public:
  TermTreeWriter(const TermShape& term, const CellTotals& totals, const Numbers& table,
                 const std::vector<const Numbers*>& by_fold, const TermTreeSettings& settings)
      : axes_{term.first, term.second},
        width_(term.width()),
        totals_(totals),
        table_(table),
        by_fold_(by_fold),
        settings_(settings),
        writer_(settings.schema, settings.weight_exponent) {
    const auto sum = [](const Numbers& values) {
      return std::accumulate(values.begin(), values.end(), 0.0);
    };
    empty_ = kEmptyShare * sum(totals.weights) / sum(totals.rows);
  }

  TermTree write() {
    Block seen{Cells{}, axes_[1] ? Cells{} : Cells{0}};
    size_t unseen_leaves = 0;
    for (size_t a = 0; a < 2 && axes_[a]; ++a) {
      Cells unseen;
      for (u32 cell = 0; cell < axes_[a]->size(); ++cell) {
        const bool is_gap =
            cell == Axis::kMissingCell || (axes_[a]->is_categorical && cell == Axis::kOtherCell);
        (is_gap && axes_[a]->rows[cell] == 0 ? unseen : seen[a]).push_back(cell);
      }
      if (!unseen.empty()) add_split(a, seen[a], unseen, 0), ++unseen_leaves;
    }
    // The stack has the right children that are yet to be written.
    for (std::vector<Block> pending{seen}; !pending.empty();) {
      Block block = std::move(pending.back());
      pending.pop_back();
      while (const std::optional<Division> division = divide(block)) {
        add_split(division->axis, division->left, division->right, division->gain);
        pending.emplace_back(block)[division->axis] = division->right;
        block[division->axis] = division->left;
      }
      add_leaf(block);
    }
    while (unseen_leaves-- > 0) add_leaf({});
    return {writer_.finish(), std::move(spreads_)};
  }

 private:
  struct Division {
    size_t axis;
    Cells left, right;
    double gain;
  };
  struct Sum {
    double weight = 0, value = 0;

    void add(double more, double of) { weight += more, value += more * of; }
    double mean() const { return value / weight; }
  };

  static double gain_of(Sum left, Sum all) {
    const Sum right{all.weight - left.weight, all.value - left.value};
    const double gap = left.mean() - right.mean();
    return right.weight > 0 ? gap * gap * (left.weight * (right.weight / all.weight)) : 0;
  }

  // The best division along one axis. A number's missing values are always set apart first.
  Division divide_along(const Block& block, size_t a) const {
    std::vector<std::pair<Sum, u32>> lines;
    Sum all;
    for (const u32 own : block[a]) {
      Sum& line = lines.emplace_back(Sum{}, own).first;
      for (const u32 other : block[1 - a]) {
        const size_t cell = a == 0 ? own * width_ + other : other * width_ + own;
        line.add(totals_.rows[cell] > 0 ? totals_.weights[cell] : empty_, table_[cell]);
      }
      all.add(line.weight, line.mean());
    }
    if (axes_[a]->is_categorical) {
      std::stable_sort(lines.begin(), lines.end(), [](const auto& x, const auto& y) {
        return x.first.mean() < y.first.mean();
      });
    } else if (block[a][0] == Axis::kMissingCell) {
      return {a,
              {block[a].begin() + 1, block[a].end()},
              {Axis::kMissingCell},
              gain_of(lines[0].first, all)};
    }
    Division best{a, {}, {}, -1};
    size_t length = 0;
    Sum left;
    for (size_t k = 0; k + 1 < lines.size(); ++k) {
      left.add(lines[k].first.weight, lines[k].first.mean());
      if (const double gain = gain_of(left, all); gain > best.gain)
        best.gain = gain, length = k + 1;
    }
    for (size_t k = 0; k < lines.size(); ++k)
      (k < std::max<size_t>(1, length) ? best.left : best.right).push_back(lines[k].second);
    std::sort(best.left.begin(), best.left.end()), std::sort(best.right.begin(), best.right.end());
    return best;
  }

  // The squared error of the block's cells about their mean.
  double error_of(const Block& block) const {
    const auto for_each_cell = [&](auto visit) {
      for (const u32 i : block[0]) {
        for (const u32 j : block[1]) {
          const size_t cell = i * width_ + j;
          visit(totals_.rows[cell] > 0 ? totals_.weights[cell] : empty_, table_[cell]);
        }
      }
    };
    Sum all, squares;
    for_each_cell([&](double weight, double value) { all.add(weight, value); });
    for_each_cell([&](double weight, double value) {
      squares.add(weight, (value - all.mean()) * (value - all.mean()));
    });
    return squares.value;
  }

  std::optional<Division> divide(const Block& block) const {
    std::optional<Division> best;
    const bool is_flat = !(error_of(block) > settings_.least_gain);
    for (size_t a = 0; a < 2; ++a) {
      if (block[a].size() < 2) continue;
      if (!axes_[a]->is_categorical && block[a][0] == Axis::kMissingCell)
        return divide_along(block, a);
      if (is_flat) continue;
      Division own = divide_along(block, a);
      if (!best || own.gain > best->gain) best = std::move(own);
    }
    return best;
  }

  void add_split(size_t a, Cells left, Cells right, double gain) {
    const Axis& axis = *axes_[a];
    Node node;
    Rule& rule = node.rule;
    rule.feature = axis.feature, node.loss = std::clamp(gain, 0.0, 0x1p800);
    rule.missing_left = left[0] == Axis::kMissingCell;
    const bool has_missing = rule.missing_left || right[0] == Axis::kMissingCell;
    rule.saw_missing = has_missing && axis.rows[Axis::kMissingCell] > 0;
    if (!axis.is_categorical) {
      // An unseen label of an ordered column goes with the missing values.
      rule.threshold = has_missing ? kInfinity : axis.thresholds[left.back() - 1];
      return writer_.add_split(node);
    }
    // The labels that are not listed go to the side that is called the heavier.
    const auto has_other = [](const Cells& cells) {
      return std::count(cells.begin(), cells.end(), Axis::kOtherCell);
    };
    rule.left_is_heavier = has_other(left) || (!has_other(right) && left.size() >= right.size());
    for (Cells* side : {&left, &right}) {
      side->erase(side->begin(), std::upper_bound(side->begin(), side->end(), Axis::kOtherCell));
      for (u32& cell : *side) cell = axis.levels[cell - 2];
    }
    const Subset subset{{left.data(), left.size()}, {right.data(), right.size()}};
    rule.subset = &subset;
    writer_.add_split(node);
  }

  // The mean of a table over the block, by the weights of the rows if it has any.
  double mean_of(const Numbers& table, const Block& block, bool has_rows) const {
    Sum sum;
    double low = kInfinity, high = -kInfinity;
    for (const u32 i : block[0]) {
      for (const u32 j : block[1]) {
        const double value = table[i * width_ + j];
        sum.add(has_rows ? totals_.weights[i * width_ + j] : 1, value);
        low = std::min(low, value), high = std::max(high, value);
      }
    }
    // Rounding must not undo the order of a monotonic term's leaves.
    return block[0].empty() ? 0 : std::clamp(sum.mean(), low, high);
  }

  void add_leaf(const Block& block) {
    Node leaf;
    for (const u32 i : block[0]) {
      for (const u32 j : block[1]) {
        leaf.rows += static_cast<u32>(totals_.rows[i * width_ + j]);
        leaf.weight += totals_.weights[i * width_ + j];
      }
    }
    if (leaf.rows == 0) leaf.weight = kEmptyWeight;
    const double value = mean_of(table_, block, leaf.rows > 0);
    leaf.value =
        settings_.objective.to_model(std::round(value / settings_.unit) * settings_.unit) + 0.0;
    writer_.add_leaf(leaf);

    const double folds = static_cast<double>(by_fold_.size());
    double mean = 0, squares = 0;
    Numbers means;
    for (const Numbers* table : by_fold_)
      mean += means.emplace_back(mean_of(*table, block, leaf.rows > 0)) / folds;
    for (const double own : means) squares += (own - mean) * (own - mean);
    // A few digits are enough, and pack into a smaller file.
    int exponent;
    const double digits = std::frexp(folds > 1 ? std::sqrt(squares / (folds - 1)) : 0, &exponent);
    spreads_.push_back(
        settings_.objective.to_model(std::ldexp(std::round(digits * 1024), exponent - 10)));
  }

  const Axis* const axes_[2];
  const size_t width_;
  const CellTotals& totals_;
  const Numbers& table_;
  const std::vector<const Numbers*>& by_fold_;
  const TermTreeSettings& settings_;
  double empty_;
  TreeWriter writer_;
  Numbers spreads_;
};

}  // namespace

TermTree term_tree(const TermShape& term, const CellTotals& totals, const Numbers& table,
                   const std::vector<const Numbers*>& by_fold, const TermTreeSettings& settings) {
  return TermTreeWriter(term, totals, table, by_fold, settings).write();
}

}  // namespace vectorforge
