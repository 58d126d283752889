#include "folds.hpp"

#include "../data/column_encoder.hpp"
#include "../support/radix_sort.hpp"
#include "draw.hpp"

namespace vectorforge {

namespace {

// The rows in order of y, with censored times first. Rows that tie keep their order.
std::vector<u32> in_order_of_y(const std::vector<u32>& rows, const Labels& labels, Worker& worker) {
  const Target& target = labels.target();
  std::vector<u32> ranks = target.class_of;
  u32 highest = static_cast<u32>(target.classes.size());
  if (!target.is_classification()) {
    EncoderScratch scratch;
    ranks.resize(labels.rows);
    highest =
        rank_column(number_column(target.values()), labels.rows, ranks.data(), scratch, worker);
  }
  std::vector<u64> items(rows.size()), spare(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_event = !labels.events.empty() && labels.events[rows[i]];
    items[i] = keyed(ranks[rows[i]] + is_event * highest, i);
  }
  const u64* sorted = radix_sort(items.data(), spare.data(), rows.size(), bit_width(highest) + 1);
  std::vector<u32> order(rows.size());
  for (u32& row : order) row = rows[index_of(*sorted++)];
  return order;
}

size_t stratum_of(const Labels& labels, size_t row) {
  const Target& target = labels.target();
  if (target.is_survival) return static_cast<size_t>(labels.events[row]);
  return target.is_classification() ? target.class_of[row] : 0;
}

}  // namespace

Weights weights_of(const std::vector<u32>& kept, const Weights& weights, size_t rows) {
  Weights result{Numbers(rows), weights.whole, weights.exponent};
  for (const u32 row : kept) result.values[row] = weights[row];
  return result;
}

Folds::Folds(const Labels& labels, const Weights& weights, size_t count, Dealing dealing,
             Random random, Worker& worker)
    : rows_(weighted_rows(weights, labels.rows)),
      fold_of_(labels.rows),
      count_(rows_.size() < 2 ? 0 : std::min(count, rows_.size())) {
  random = random.derive(Purpose::folds);
  std::vector<u32> order = rows_;
  random.shuffle(Span<u32>{order.data(), order.size()});
  if (dealing == Dealing::random) {
    for (size_t i = 0; count_ && i < order.size(); ++i)
      fold_of_[order[i]] = static_cast<u32>(((i + 1) * count_ - 1) / order.size());
    rows_ = std::move(order);
    return;
  }
  order = in_order_of_y(order, labels, worker);
  // Each run of rows is dealt from a random fold on, so that no fold always gets the lowest y.
  for (size_t i = 0, first = 0; count_ && i < order.size(); ++i) {
    if (i % count_ == 0) first = random.below(count_);
    fold_of_[order[i]] = static_cast<u32>((first + i) % count_);
  }
}

Fold Folds::operator[](size_t k) const {
  Fold fold;
  for (const u32 row : rows_) (fold_of_[row] == k ? fold.held_out : fold.training).push_back(row);
  if (!std::is_sorted(fold.training.begin(), fold.training.end()))
    std::sort(fold.training.begin(), fold.training.end());
  return fold;
}

std::vector<Fold> Folds::first(size_t count) const {
  std::vector<Fold> folds;
  while (folds.size() < std::min(count, count_)) folds.push_back((*this)[folds.size()]);
  return folds;
}

Fold hold_out(const Labels& labels, const Weights& weights, double share, Random random) {
  const std::vector<u32> rows = weighted_rows(weights, labels.rows);
  std::vector<std::vector<u32>> strata(std::max<size_t>(2, labels.target().classes.size()));
  for (const u32 row : rows) strata[stratum_of(labels, row)].push_back(row);
  Words own;
  for (const std::vector<u32>& stratum : strata) own.push_back(stratum.size());
  const Words totals = labels.shard->all_sum(own), earlier = labels.shard->prefix_sum(own);

  std::vector<u8> is_held(labels.rows);
  size_t held = 0;
  for (size_t k = 0; k < strata.size(); ++k) {
    if (totals[k] == 0) continue;
    const auto wanted = static_cast<u64>(std::round(static_cast<double>(totals[k]) * share));
    const size_t count = std::min(wanted, totals[k] - 1);
    draw_indices(totals[k], count, random.derive(Purpose::folds, k), earlier[k], own[k],
                 [&](size_t i, bool drawn) { is_held[strata[k][i]] = drawn; });
    held += count;
  }
  if (held == 0) throw InputError("there are too few rows to hold out validation_fraction of them");
  Fold fold;
  for (const u32 row : rows) (is_held[row] ? fold.held_out : fold.training).push_back(row);
  return fold;
}

}  // namespace vectorforge
