#include "leaf.hpp"

namespace vectorforge {

namespace {

double class_loss(Criterion criterion, i64 weight, i64 total) {
  const double mass = static_cast<double>(weight), all = static_cast<double>(total);
  if (criterion == Criterion::gini) return mass * (static_cast<double>(total - weight) / all);
  return mass * portable_log(all / mass) * 1.4426950408889634;
}

}  // namespace

double weighted_quantile(WeightedValues& values, double quantile) {
  i64 total = 0, below = 0;
  for (const auto& entry : values) total += entry.second;
  const double wanted = quantile * static_cast<double>(total);
  // Halves the range that holds the answer, which is linear time in all.
  auto first = values.begin(), last = values.end();
  while (last - first > 1) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    i64 through = below;
    for (auto entry = first; entry != middle; ++entry) through += entry->second;
    if (static_cast<double>(through) >= wanted) {
      last = middle;
    } else {
      first = middle, below = through;
    }
  }
  const bool between = static_cast<double>(below + first->second) == wanted && last != values.end();
  return (between ? midpoint(first->first, std::min_element(last, values.end())->first)
                  : first->first) +
         0.0;
}

u32 majority(Span<const Vote> votes) {
  const auto lighter = [](const Vote& a, const Vote& b) { return a.weight < b.weight; };
  return std::max_element(votes.begin(), votes.end(), lighter)->label;
}

void LeafMaker::describe(Node& leaf, const IndexView& view, const Sample& sample, const Loss& loss,
                         Arena& arena) {
  leaf.rows = static_cast<u32>(view.rows.size);
  leaf.loss = 0;
  if (!sample.values) return count_votes(leaf, view, sample, loss, arena);
  if (view.rows.size == 1) {
    leaf.weight = sample.weights[view.rows[0]];
    leaf.value = sample.values[view.rows[0]];
  } else {
    fit_number(leaf, view, sample, loss);
  }
  leaf.value = std::clamp(leaf.value, view.bounds.low, view.bounds.high) + 0.0;
}

double LeafMaker::quantile(const IndexView& view, const Sample& sample, const Loss& loss) {
  const NodeWeights weights(sample.weights, view.row_list());
  values_.clear();
  for (const u32 row : view.rows) values_.emplace_back(sample.values[row], weights[row]);
  return std::clamp(weighted_quantile(values_, loss.quantile), view.bounds.low, view.bounds.high);
}

void LeafMaker::fit_number(Node& leaf, const IndexView& view, const Sample& sample,
                           const Loss& loss) {
  const NodeWeights weights(sample.weights, view.row_list());
  leaf.weight = static_cast<double>(weights.total(view.row_list())) * weights.unit();
  double low = kInfinity, high = -kInfinity;
  for (const u32 row : view.rows) {
    low = std::min(low, sample.values[row]);
    high = std::max(high, sample.values[row]);
  }
  leaf.value = low;
  if (low == high) return;

  if (loss.predicts_quantile()) {
    leaf.value = quantile(view, sample, loss);
  } else {
    WideMean mean(std::max(-low, high));
    for (const u32 row : view.rows) mean.add(sample.values[row], weights[row]);
    leaf.value = std::clamp(mean.result(), low, high);
  }
  // Every loss is convex, so it is largest at one of the extremes. The 2 covers rounding.
  WideMean mean_loss(2 * std::max(loss.of(low, leaf.value), loss.of(high, leaf.value)));
  for (const u32 row : view.rows) {
    mean_loss.add(loss.of(sample.values[row], leaf.value), weights[row]);
  }
  leaf.loss = mean_loss.result() * leaf.weight;
}

void LeafMaker::count_votes(Node& leaf, const IndexView& view, const Sample& sample,
                            const Loss& loss, Arena& arena) {
  const NodeWeights weights(sample.weights, view.row_list());
  class_weights_.resize(sample.classes);
  labels_.clear();
  i64 total = 0;
  for (const u32 row : view.rows) {
    const u32 label = sample.class_of[row];
    if (class_weights_[label] == 0) labels_.push_back(label);
    class_weights_[label] += weights[row];
    total += weights[row];
  }
  leaf.weight = static_cast<double>(total) * weights.unit();
  leaf.value = labels_.front();

  const bool bounded = view.bounds.low > 0 || view.bounds.high < 1;
  if (bounded) labels_ = {0, 1};
  if (labels_.size() > 1) {
    std::sort(labels_.begin(), labels_.end());
    Vote* votes = arena.make<Vote>(labels_.size());
    for (const u32 label : labels_) {
      const i64 weight = class_weights_[label];
      votes[leaf.vote_count++] = {label, static_cast<double>(weight) * weights.unit()};
      if (weight > 0) leaf.loss += class_loss(loss.criterion, weight, total) * weights.unit();
    }
    const double share = votes[1].weight / leaf.weight;
    if (bounded && (share < view.bounds.low || share > view.bounds.high)) {
      votes[1].weight = std::clamp(share, view.bounds.low, view.bounds.high) * leaf.weight;
      votes[0].weight = leaf.weight - votes[1].weight;
    }
    leaf.votes = votes;
    leaf.value = majority({votes, leaf.vote_count});
  }
  for (const u32 label : labels_) class_weights_[label] = 0;
}

}  // namespace vectorforge
