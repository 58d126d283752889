#include "several_targets.hpp"

#include "classification.hpp"

#include <utility>

namespace vectorforge {

namespace {

class SeveralTargets : public Criterion {
 public:
  explicit SeveralTargets(std::shared_ptr<const Criterion> single)
      : Criterion(single->settings()), single_(std::move(single)) {}

  std::unique_ptr<Splitter> make_splitter() const override {
    return single_->make_joint_splitter();
  }
  double loss(double target, double prediction) const override {
    return single_->loss(target, prediction);
  }
  int loss_exponent() const override { return single_->loss_exponent(); }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const override {
    const std::vector<Target>& targets = context.data.labels.targets;
    const NodeWeights weights(context.sample.weights, view.row_list());
    const i64 total = weights.total(view.row_list());
    leaf.weight = static_cast<double>(total) * weights.unit();
    std::vector<LeafEntry>& entries = scratch.entries;
    entries.clear();
    u32 first = 0;
    for (const Target& target : targets) {
      const u32 output = std::exchange(
          first, first + static_cast<u32>(std::max<size_t>(1, target.classes.size())));
      // Most leaves of a deep tree are pure.
      const double value = target.at(context.table_row(view.rows[0]));
      const auto agrees = [&](u32 row) { return target.at(context.table_row(row)) == value; };
      if (std::all_of(view.rows.begin(), view.rows.end(), agrees)) {
        entries.push_back(target.is_classification()
                              ? LeafEntry{output + static_cast<u32>(value), 1}
                              : LeafEntry{output, value + 0.0});
        continue;
      }
      weigh_values(view.row_list(), context.sample.weights, scratch.values,
                   [&](u32 row) { return target.at(context.table_row(row)); });
      const double mean_loss = target.is_classification()
                                   ? add_shares(target.classes.size(), output, total, scratch)
                                   : add_mean(output, scratch);
      leaf.loss += mean_loss * leaf.weight / static_cast<double>(targets.size());
      scratch.worker->tick(view.rows.size);
    }
    LeafEntry* kept = arena.make<LeafEntry>(entries.size());
    std::copy(entries.begin(), entries.end(), kept);
    leaf.entries = kept, leaf.entry_count = static_cast<u32>(entries.size());
  }

 private:
  // These two add the entries for one target's `scratch.values`, and return their mean loss.
  double add_mean(u32 output, LeafScratch& scratch) const {
    const auto [lowest, highest] =
        std::minmax_element(scratch.values.begin(), scratch.values.end());
    const double low = lowest->first, high = highest->first;
    WideMean sum(std::max(-low, high));
    for (const auto& [value, weight] : scratch.values) sum.add(value, weight);
    const double mean = std::clamp(sum.result(), low, high) + 0.0;
    scratch.entries.push_back({output, mean});
    WideMean losses(2 * std::max(loss(low, mean), loss(high, mean)));
    for (const auto& [value, weight] : scratch.values) losses.add(loss(value, mean), weight);
    return losses.result();
  }

  double add_shares(size_t classes, u32 first, i64 total, LeafScratch& scratch) const {
    std::vector<i64>& class_weights = scratch.class_weights;
    class_weights.resize(std::max(class_weights.size(), classes));
    scratch.classes.clear();
    for (const auto& [value, weight] : scratch.values) {
      const u32 label = static_cast<u32>(value);
      if (class_weights[label] == 0) scratch.classes.push_back(label);
      class_weights[label] += weight;
    }
    std::sort(scratch.classes.begin(), scratch.classes.end());
    double impurity = 0;
    for (const u32 label : scratch.classes) {
      const i64 weight = std::exchange(class_weights[label], 0);
      scratch.entries.push_back(
          {first + label, static_cast<double>(weight) / static_cast<double>(total)});
      impurity += static_cast<const ClassificationCriterion&>(*single_).impurity(weight, total);
    }
    return impurity / static_cast<double>(total);
  }

  const std::shared_ptr<const Criterion> single_;
};

}  // namespace

std::unique_ptr<Criterion> for_several_targets(std::shared_ptr<const Criterion> single) {
  return std::make_unique<SeveralTargets>(std::move(single));
}

}  // namespace vectorforge
