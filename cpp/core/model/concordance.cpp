#include "concordance.hpp"

#include "../data/weights.hpp"

namespace vectorforge {

namespace {

// A Fenwick tree of the weight at each rank.
class WeightByRank {
 public:
  explicit WeightByRank(size_t ranks) : sums_(ranks + 1) {}

  void add(size_t rank, double weight) {
    for (++rank; rank < sums_.size(); rank += rank & -rank) sums_[rank] += weight;
  }
  double below(size_t rank) const {
    double sum = 0;
    for (; rank > 0; rank &= rank - 1) sum += sums_[rank];
    return sum;
  }

 private:
  Numbers sums_;
};

}  // namespace

double concordance(const Labels& labels, const Numbers& risks) {
  const Weights weights = Weights::from(labels.weights);
  std::vector<u32> rows = weighted_rows(weights, labels.rows);
  const auto has_no_risk = [&](u32 row) { return std::isnan(risks[row]); };
  rows.erase(std::remove_if(rows.begin(), rows.end(), has_no_risk), rows.end());
  std::stable_sort(rows.begin(), rows.end(), [&](u32 a, u32 b) { return risks[a] < risks[b]; });
  std::vector<u32> ranks(labels.rows);
  for (size_t i = 1; i < rows.size(); ++i)
    ranks[rows[i]] = ranks[rows[i - 1]] + (risks[rows[i]] != risks[rows[i - 1]]);

  // From the latest time to the earliest, and at each time the censored rows first.
  const auto stage = [&](u32 row) {
    return std::pair(-labels.target().values()[row], labels.events[row]);
  };
  std::stable_sort(rows.begin(), rows.end(), [&](u32 a, u32 b) { return stage(a) < stage(b); });
  WeightByRank later(rows.size());
  double agreeing = 0, all = 0;
  for (size_t i = 0, added = 0; i < rows.size(); ++i) {
    const u32 row = rows[i];
    if (labels.events[row] == 0) continue;
    for (; stage(rows[added]) != stage(row); ++added)
      later.add(ranks[rows[added]], weights[rows[added]]);
    agreeing += weights[row] * (later.below(ranks[row]) + later.below(ranks[row] + 1)) / 2;
    all += weights[row] * later.below(rows.size());
  }
  return all > 0 ? agreeing / all : kMissing;
}

SurvivalRows::SurvivalRows(const Labels& labels, const Weights& weights, Span<const u32> rows) {
  for (const u32 row : rows) {
    times_.push_back(labels.target().values()[row]), events_.push_back(labels.events[row]);
    weights_.push_back(weights[row]);
  }
}

double SurvivalRows::concordance(const Numbers& risks) const {
  const size_t rows = times_.size();
  const Labels labels({{Role::target, number_column(times_.data()), rows},
                       {Role::event, number_column(events_.data()), rows},
                       {Role::weight, number_column(weights_.data()), rows}},
                      rows, Mode::survival);
  return vectorforge::concordance(labels, risks);
}

}  // namespace vectorforge
