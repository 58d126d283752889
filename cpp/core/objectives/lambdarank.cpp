// Ranking within groups, by LambdaMART (Burges 2010). Each pair of a query's rows has a logistic
// loss, weighted by how much NDCG would change if the two swapped places. The loss that a fit
// reports is 1 - NDCG.
#include "../support/kernels/kernels.hpp"
#include "../support/kernels/vector.hpp"
#include "objective.hpp"

namespace vectorforge {
namespace {

// One row of a pair must be among this many first ones, so the work grows only as the rows do.
constexpr size_t kPairedRanks = 48;

// A pair's weight is divided by the gap between its scores plus this, so that pairs which a short
// step can swap count most.
constexpr double kLeastGap = 0.01;

using Two = Vector<double, 2>;

Two absolute(Two values) { return greater(values, -values); }

// The rows of one query that have weight, from the highest score to the lowest.
class RankedRows {
 public:
  // `discounts` has an element for each rank, and one more.
  explicit RankedRows(const Numbers& discounts) : discounts_(discounts) {}

  // `order` has the query's rows, and is sorted in place. It is quickest if they nearly are.
  void read(Span<u32> order, const ScoredRows& scored, const Weights& weights) {
    const Numbers& gains = scored.queries().gains;
    items_.clear();
    for (const u32 row : order) items_.push_back({scored.scores[row], gains[row], row});
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
      return a.score != b.score ? a.score > b.score : a.gain < b.gain;
    });
    size_ = 0;
    for (size_t i = 0; i < order.size; ++i) {
      order[i] = items_[i].row;
      if (weights[order[i]] > 0) items_[size_++] = items_[i];
    }
    // Pairs are taken two at a time, so one more element follows the last row.
    for (Numbers* array : {&scores_, &gains_, &odds_, &gradients_, &hessians_})
      array->assign(size_ + 1, 0);
    for (size_t i = 0; i < size_; ++i) {
      scores_[i] = items_[i].score, gains_[i] = items_[i].gain;
      odds_[i] = std::max(scores_[i] - scores_[0], -150.0);
    }
    kernels_.exponentiate({odds_.data(), odds_.size()});
  }

  // Sums the derivatives of all pairs, and returns the sum of the sizes of their gradients.
  double add_pairs() {
    // Until the scores differ, their gaps say nothing.
    const double least_gap = scores_[0] == scores_[size_ - 1] ? 1 : kLeastGap;
    const double *scores = scores_.data(), *gains = gains_.data(), *odds = odds_.data(),
                 *discounts = discounts_.data();
    double *gradients = gradients_.data(), *hessians = hessians_.data();
    const size_t size = size_;
    Two total{};
    for (size_t i = 0; i < std::min(kPairedRanks, size - 1); ++i) {
      gains_[size] = gains[i], scores_[size] = scores[i];  // The extra element adds nothing.
      const Two own = Two{} + odds[i];
      const double gain = gains[i], score = scores[i] + least_gap, discount = discounts[i];
      Two gradient{}, hessian{};
      for (size_t j = i + 1; j < size; j += 2) {
        // The chance that the less relevant row wins is its odds over both, and one division serves
        // that, its derivative and the gap.
        const Two other = load<Two>(odds + j), both = own + other,
                  lead = gain - load<Two>(gains + j);
        const Two weight = lead * (discount - load<Two>(discounts + j)) /
                           (both * both * (score - load<Two>(scores + j)));
        const Two push = weight * both * (lead > 0 ? other : own),
                  curve = absolute(weight) * own * other;
        store(gradients + j, load<Two>(gradients + j) + push), gradient -= push;
        store(hessians + j, load<Two>(hessians + j) + curve), hessian += curve;
        total += absolute(push);
      }
      gradients[i] += gradient[0] + gradient[1], hessians[i] += hessian[0] + hessian[1];
    }
    return 2 * (total[0] + total[1]);
  }

  // Rows of one score and one gain get the mean of their derivatives, so their order has no effect.
  void write(double scale, GradientPair* out) const {
    for (size_t first = 0, end = 0; first < size_; first = end) {
      GradientPair sum{};
      for (; end < size_ && scores_[end] == scores_[first] && gains_[end] == gains_[first]; ++end)
        sum.gradient += gradients_[end], sum.hessian += hessians_[end];
      const double share = end - first > 1 ? scale / static_cast<double>(end - first) : scale;
      for (size_t i = first; i < end; ++i)
        out[items_[i].row] = {sum.gradient * share, sum.hessian * share};
    }
  }

 private:
  struct Item {
    double score, gain;
    u32 row;
  };

  const Numbers& discounts_;
  const Kernels& kernels_ = choose_kernels();
  std::vector<Item> items_;
  size_t size_ = 0;
  Numbers scores_, gains_, odds_, gradients_, hessians_;
};

class LambdaRankObjective : public Objective {
 public:
  explicit LambdaRankObjective(const Target& target) : Objective(target, Link::identity, 1, {}) {
    check_validation(target);
  }

  void check_validation(const Target& target) const override {
    check_relevance(target, "loss=\"lambdarank\"");
  }

  Numbers initial_scores(const ScoredRows&, const Weights&, Worker&) const override { return {0}; }

  bool couples_rows() const override { return true; }

  void couple(ScoredRows& rows, const Weights& weights, Worker& worker) const override {
    const Queries& queries = rows.queries();
    if (rows.by_score.empty()) rows.by_score = queries.rows, rows.lambdas.resize(rows.count);
    // A task takes the queries that start in one chunk of rows.
    worker.pool.for_each(worker, divide_up(rows.count, kChunkRows), [&](Worker& helper, size_t k) {
      Numbers discounts;
      RankedRows ranked(discounts);
      const std::vector<size_t>& starts = queries.starts;
      auto query = static_cast<size_t>(
          std::lower_bound(starts.begin(), starts.end() - 1, k * kChunkRows) - starts.begin());
      for (; query < queries.size() && starts[query] < (k + 1) * kChunkRows; ++query) {
        const Span<u32> order{&rows.by_score[starts[query]], queries.rows_of(query).size};
        while (discounts.size() <= std::max(order.size + 1, kPairedRanks))
          discounts.push_back(rank_discount(discounts.size()));
        const double ideal = queries.ideal_gain(query, weights, {discounts.data(), kPairedRanks});
        if (ideal == 0) continue;
        ranked.read(order, rows, weights);
        // A query with many wrong pairs would drown the others, so its total is damped.
        const double total = ranked.add_pairs() / ideal;
        const double damping = total > 1e-9 ? portable_log(1 + total) / total : 1;
        ranked.write(damping / ideal, rows.lambdas.data());
        helper.tick(order.size * kPairedRanks);
      }
    });
  }

  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const override {
    std::copy_n(&rows.lambdas[range.begin], range.end - range.begin, out);
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange) const override {
    return (1 - rows.queries().ndcg(rows.scores.data(), weights)) * total_weight(rows, weights);
  }

  double typical_hessian(const ScoredRows& rows, const Weights& weights) const override {
    return mean_hessian(rows, weights);
  }

  double penalty_unit(const ScoredRows& rows, const Weights& weights) const override {
    return mean_hessian(rows, weights);
  }
};

}  // namespace

std::unique_ptr<Objective> make_lambdarank_objective(Parameters&, const Target& target) {
  return std::make_unique<LambdaRankObjective>(target);
}

}  // namespace vectorforge
