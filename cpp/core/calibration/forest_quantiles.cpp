#include "forest_quantiles.hpp"

namespace vectorforge {

namespace {

// The votes that one target gets from the others in its leaves, summed over the trees.
struct Votes {
  double trees = 0, below = 0, equal = 0;
  double single = 0;  // the mean vote of one of those others
};

class VoteCounter {
 public:
  VoteCounter(const KeptTargets& targets, const std::vector<u32>& rows, const Numbers& groups)
      : targets_(targets), rows_(rows), votes_(rows.size()), own_(rows.size()) {
    if (!groups.empty()) group_of_ = Groups(groups, rows).of;
  }

  // `draws` says how often the tree drew each training row. The members are in order of value.
  void add_leaf(Span<const u32> members, const Numbers& draws) {
    double total = 0, below = 0;
    for (const u32 member : members) own(member) = {};
    for (const u32 member : members)
      total += weight(member), own(member).total += weight(member), own(member).members += 1;
    for (size_t first = 0, last = 0; first < members.size; first = last) {
      double tied = 0;
      const double value = targets_.values[members[first]];
      for (; last < members.size && targets_.values[members[last]] == value; ++last)
        tied += weight(members[last]), own(members[last]).tied += weight(members[last]);
      const Span<const u32> ties = members.first(last).after(first);
      for (const u32 member : ties) {
        const Share& mine = own(member);
        const double others = total - mine.total,
                     voters = static_cast<double>(members.size) - mine.members;
        if (draws[rows_[member]] > 0 || others <= 0 || voters == 0) continue;
        Votes& votes = votes_[member];
        votes.trees += 1, votes.single += 1 / voters;
        votes.below += (below - mine.below) / others, votes.equal += (tied - mine.tied) / others;
      }
      for (const u32 member : ties) own(member).below += std::exchange(own(member).tied, 0);
      below += tied;
    }
  }

  // Each target's share of the votes, with its weight. A target adds a vote of its own, and takes a
  // random place among its ties. The shares are then uniform if the votes are right.
  std::vector<std::pair<double, double>> shares(Random random) const {
    std::vector<std::pair<double, double>> result;
    for (u32 member = 0; member < votes_.size(); ++member) {
      const auto [trees, below, equal, single] = votes_[member];
      if (trees == 0) continue;
      const double own = single / trees;
      const double share = (below + random.fraction() * (equal + own)) / (trees + own);
      result.emplace_back(std::clamp(share, 0.0, 1.0), weight(member));
    }
    return result;
  }

 private:
  // The part of a leaf that is in one group. Without groups, each target is a group of its own.
  struct Share {
    double members, total, below, tied;
  };

  Share& own(u32 member) { return own_[group_of_.empty() ? member : group_of_[member]]; }
  double weight(u32 member) const {
    return targets_.weights.empty() ? 1 : targets_.weights[member];
  }

  const KeptTargets& targets_;
  const std::vector<u32>& rows_;
  std::vector<Votes> votes_;
  std::vector<u32> group_of_;
  std::vector<Share> own_;
};

}  // namespace

QuantileFunction calibrate_quantiles(const KeptTargets& targets, const std::vector<u32>& rows,
                                     const Bagging& bagging, const Numbers& groups,
                                     Worker& worker) {
  VoteCounter counter(targets, rows, groups);
  for (size_t t = 0; t < targets.members.size(); ++t) {
    const Numbers draws = bagging.counts(t);
    const std::vector<u32>& starts = targets.starts[t];
    for (size_t node = 0; node + 1 < starts.size(); ++node) {
      const size_t size = starts[node + 1] - starts[node];
      counter.add_leaf({targets.members[t].data() + starts[node], size}, draws);
      worker.tick(8 * size);
    }
  }
  QuantileFunction function =
      QuantileFunction::of(counter.shares(bagging.stream(0).derive(Purpose::calibration)), worker);
  // The quantiles 0 and 1 stay the least and the greatest target with a vote.
  for (Numbers* numbers : {&function.levels, &function.values})
    numbers->insert(numbers->begin(), 0), numbers->push_back(1);
  return function;
}

}  // namespace vectorforge
