// The criterion of survival trees. It is squared error on the rows' log-rank scores, so the best
// split is the one with the largest log-rank statistic against the pooled hazard. A leaf's value is
// its mean score, which is its events per row beyond those expected, and its vector has the share
// of each time code. data/survival.hpp defines both.
#include "../tree/splitter.hpp"
#include "registry.hpp"

namespace vectorforge {

namespace {

class LogRank : public Criterion {
 public:
  using Criterion::Criterion;

  std::unique_ptr<Splitter> make_splitter() const override { return scores_->make_splitter(); }
  double loss(double target, double prediction) const override {
    return scores_->loss(target, prediction);
  }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const override {
    scores_->fit_leaf(context, view, scratch, arena, leaf);
    WeightedValues& codes = scratch.values;
    weigh_values(view.row_list(), context.sample.weights, codes,
                 [&](u32 row) { return context.data.labels.time_codes[context.table_row(row)]; });
    std::sort(codes.begin(), codes.end(), interruptible_less(*scratch.worker));
    size_t count = 0;
    i64 total = 0;
    for (const auto& [code, weight] : codes) {
      total += weight;
      if (count > 0 && codes[count - 1].first == code) {
        codes[count - 1].second += weight;
      } else {
        codes[count++] = {code, weight};
      }
    }
    LeafEntry* entries = arena.make<LeafEntry>(count);
    for (size_t k = 0; k < count; ++k) {
      entries[k] = {static_cast<u32>(codes[k].first),
                    static_cast<double>(codes[k].second) / static_cast<double>(total)};
    }
    leaf.entries = entries, leaf.entry_count = static_cast<u32>(count);
  }

 private:
  const std::shared_ptr<const Criterion> scores_ = make_criterion({"squared_error"});
};

}  // namespace

std::unique_ptr<Criterion> make_log_rank_criterion(CriterionSettings settings) {
  settings.target_exponent = 0;  // The scores are ordinary numbers, whatever the times are.
  return std::make_unique<LogRank>(std::move(settings));
}

}  // namespace vectorforge
