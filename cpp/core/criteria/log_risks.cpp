// The values of a survival tree. A node's risk is its events over those that one baseline hazard
// expects of its rows, shrunk toward its parent's risk. The baseline is Breslow's, given the risks,
// so the two are fitted in turn (LeBlanc and Crowley 1992). The pooled hazard would not do: it
// falls as the rows of high risk leave, which makes a row's risk depend on how long it was
// followed.
#include "log_rank.hpp"
#include "poisson.hpp"

#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A node's risk is shrunk as if it had this many more events, at its parent's risk.
constexpr double kPriorEvents = 4;
// A node with fewer events is small: its split says more about its rows' luck than their hazard.
// The baseline ignores such splits, since following them would inflate every ratio.
constexpr double kFewEvents = 40;
constexpr int kMostRounds = 30;
// The rounds end when no risk behind the baseline changes by this share.
constexpr double kTolerance = 1e-3;
// If a column puts the times in order, the ratios grow with every round.
constexpr double kLargestRisk = 0x1p100;

// Events are counted in rows: a whole weight is that many, and any other is relative to the mean.
struct RiskNode {
  Node* node;
  size_t left = 0;  // the right child follows it. A leaf has 0
  double count = 0, observed = 0, expected = 0;
  double risk = 1;
  double baseline_risk = 1;  // its own risk, or that of its first small ancestor
  double log_risk = 0;
  Bounds bounds{};

  double value_within(Bounds limits) const {
    return std::clamp(log_risk, limits.low, limits.high) + 0.0;
  }
  Span<const LeafEntry> entries() const { return {node->entries, node->entry_count}; }
};

class RiskFit {
 public:
  RiskFit(Node& root, bool has_whole_weights) : nodes_{{&root}} {
    double weight = 0, rows = 0;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = *nodes_[i].node;
      if (node.left) {
        nodes_[i].left = nodes_.size();
        nodes_.insert(nodes_.end(), {{node.left}, {node.right}});
      } else {
        weight += node.weight, rows += node.rows;
        events_.resize(
            std::max<size_t>(events_.size(), node.entries[node.entry_count - 1].output / 2 + 1));
      }
    }
    const double row_weight = has_whole_weights ? 1 : weight / rows;
    for (RiskNode& own : nodes_) {
      own.count = own.node->weight / row_weight;
      for (const auto& [code, share] : own.entries()) {
        if (code % 2 == 0)
          events_[code / 2] += share * own.count, own.observed += share * own.count;
      }
    }
    sum_up(&RiskNode::count), sum_up(&RiskNode::observed);
  }

  void run() {
    for (int round = 0; round < kMostRounds; ++round) {
      fit_baseline();
      if (fit_risks() < kTolerance) return;
    }
  }

  void write(const TreeOptions& options) {
    for (RiskNode& own : nodes_) {
      own.node->value = own.value_within(own.bounds);
      if (!own.left) {
        own.node->loss = leaf_loss(own);
        continue;
      }
      RiskNode &left = nodes_[own.left], &right = nodes_[own.left + 1];
      left.log_risk = portable_log(left.risk), right.log_risk = portable_log(right.risk);
      // The logarithm of a noisy ratio is too low on average, and more so where events are rare.
      // So the sides of a small node keep their difference, and take the node's value as their
      // mean.
      if (own.observed < kFewEvents) {
        const double gap = right.log_risk - left.log_risk;
        left.log_risk = own.log_risk - gap * (right.count / own.count);
        right.log_risk = left.log_risk + gap;
      }
      // A monotonic constraint bounds both sides at the middle of their values.
      left.bounds = right.bounds = own.bounds;
      if (const double sign = options.monotonic_sign(own.node->rule.feature); sign != 0) {
        (sign > 0 ? left : right).bounds.high = (sign > 0 ? right : left).bounds.low =
            midpoint(left.value_within(own.bounds), right.value_within(own.bounds));
      }
    }
  }

 private:
  void sum_up(double RiskNode::* field) {
    for (auto own = nodes_.rbegin(); own != nodes_.rend(); ++own) {
      if (own->left) (*own).*field = nodes_[own->left].*field + nodes_[own->left + 1].*field;
    }
  }

  // Sets the cumulative hazard and the expected events, on the scale that gives the root a risk
  // of 1.
  void fit_baseline() {
    hazards_.assign(events_.size(), 0);
    for (const RiskNode& own : nodes_) {
      const double risk = own.count * own.baseline_risk;
      for (const auto& [code, share] : own.entries()) hazards_[code / 2] += share * risk;
    }
    double at_risk = 0;
    for (size_t j = hazards_.size(); j-- > 0;) {
      at_risk += hazards_[j];
      hazards_[j] = at_risk > 0 ? events_[j] / at_risk : 0;
    }
    std::partial_sum(hazards_.begin(), hazards_.end(), hazards_.begin());
    for (RiskNode& own : nodes_) {
      double mean = 0;
      for (const auto& [code, share] : own.entries()) mean += share * hazards_[code / 2];
      own.expected = mean * own.count;
    }
    sum_up(&RiskNode::expected);
    scale_ = nodes_[0].expected > 0 ? nodes_[0].observed / nodes_[0].expected : 0;
  }

  // Returns the largest relative change in a risk behind the baseline.
  double fit_risks() {
    double change = 0;
    for (const RiskNode& parent : nodes_) {
      if (!parent.left) continue;
      for (RiskNode* own : {&nodes_[parent.left], &nodes_[parent.left + 1]}) {
        own->risk = std::clamp(
            (own->observed + kPriorEvents) / (scale_ * own->expected + kPriorEvents / parent.risk),
            1 / kLargestRisk, kLargestRisk);
        const double risk = parent.observed < kFewEvents ? parent.baseline_risk : own->risk;
        change = std::max(change, std::fabs(risk / own->baseline_risk - 1));
        own->baseline_risk = risk;
      }
    }
    return change;
  }

  // Half the Poisson deviance of the rows' events from those that the leaf's risk predicts.
  double leaf_loss(const RiskNode& leaf) const {
    double mean = 0;
    for (const auto& [code, share] : leaf.entries())
      mean += share * half_poisson_deviance(code % 2 == 0, leaf.risk * scale_ * hazards_[code / 2]);
    return mean * leaf.node->weight;
  }

  std::vector<RiskNode> nodes_;  // parents come before their children
  Numbers events_, hazards_;     // by the number of event times that have passed
  double scale_ = 1;             // of `hazards_` and of the nodes' `expected`
};

}  // namespace

void fit_log_risks(Node& root, const TreeOptions& options, bool has_whole_weights) {
  RiskFit fit(root, has_whole_weights);
  fit.run();
  fit.write(options);
}

}  // namespace vectorforge
